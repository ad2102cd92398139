"""The default stance model: its components, their combination, calibration and abstention."""
