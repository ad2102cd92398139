"""What leaves the study: the HTML report, the view in Browser and the exports."""
