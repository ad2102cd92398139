"""A coder at work in a real LibreOffice, played by a Basic macro in a profile of its own."""

import shutil
import subprocess
from xml.sax.saxutils import escape

import pytest

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice Calc")

FILTERS = {".xlsx": ("Calc MS Excel 2007 XML", ""), ".csv": ("Text - txt - csv (StarCalc)", "44,34,76")}
MACRO = """
Sub Code(source, target, filterName, filterOptions)
  Dim options(2) As New com.sun.star.beans.PropertyValue
  options(0).Name = "Hidden" : options(0).Value = True
  options(1).Name = "FilterName" : options(1).Value = filterName
  options(2).Name = "FilterOptions" : options(2).Value = filterOptions
  book = StarDesktop.loadComponentFromURL(source, "_blank", 0, options())
  tab1 = book.Sheets.getByIndex(0)
  used = tab1.createCursor() : used.gotoEndOfUsedArea(True)
  For row = 1 To used.RangeAddress.EndRow
    tab1.getCellByPosition(1, row).String = Answer(tab1.getCellByPosition(0, row).String)
  Next
  Dim by(0) As New com.sun.star.table.TableSortField
  by(0).Field = 1 : by(0).IsAscending = True
  Dim order(1) As New com.sun.star.beans.PropertyValue
  order(0).Name = "SortFields" : order(0).Value = by()
  order(1).Name = "ContainsHeader" : order(1).Value = True
  used.sort(order())
  Print #1, used.queryContentCells(com.sun.star.sheet.CellFlags.FORMULA).Count
  book.storeToURL(target, options())
  book.close(True)
End Sub
"""
NAMESPACE = "http://openoffice.org/2000"


def fill_sort_and_save(jobs, answers, folder):
    """Open each sheet, answer by code, sort by answer and save a copy. Gives the number of formulas that it met."""
    cases = "\n".join(f'Case "{code}" : Answer = "{answer}"' for code, answer in answers.items())
    calls = "\n".join(
        'Code("{}", "{}", "{}", "{}")'.format(source.as_uri(), target.as_uri(), *FILTERS[source.suffix])
        for source, target in jobs.items()
    )
    source = (
        f"{MACRO}\nFunction Answer(key)\nSelect Case key\n{cases}\nEnd Select\nEnd Function\n"
        f'Sub Main\nOpen "{folder / "formulas.txt"}" For Output As #1\n{calls}\nClose #1\nEnd Sub'
    )
    profile = folder / "profile"
    office = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=60, capture_output=True)
    (profile / "user/basic/Standard/Module1.xba").write_text(
        f'<script:module xmlns:script="{NAMESPACE}/script" script:name="Module1" script:language="StarBasic">'
        f"{escape(source)}</script:module>"
    )
    subprocess.run([*office, "macro:///Standard.Module1.Main"], check=True, timeout=60, capture_output=True)
    return sum(map(int, (folder / "formulas.txt").read_text().split()))
