import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def output_of(script, *arguments):
    return subprocess.check_output([sys.executable, EXAMPLES / script, *arguments], text=True)


def test_loading_a_format_of_ones_own(tmp_path):
    rows = {
        tuple(line.split()[1:])
        for line in output_of("own_format.py", EXAMPLES / "forum.xml", tmp_path).splitlines()[1:]
    }
    assert rows == {("brisk_heron", "1", "amber_otter"), ("cosy_newt", "1", "brisk_heron")}


def test_reading_through_the_ogm_classes(demo):
    lines = output_of("read_with_ogm.py", demo.path).splitlines()
    assert len(lines) == 4
    assert lines[0].startswith("#carfreeexampleton (for): its most active user is ")
