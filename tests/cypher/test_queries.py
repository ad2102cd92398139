import re
from pathlib import Path

import stancegraph.cypher

FILES = sorted(Path(stancegraph.cypher.__file__).parent.rglob("*.cypher"))


def test_every_query_says_what_it_does_and_lists_its_parameters():
    for file in FILES:
        text = file.read_text(encoding="utf-8")
        assert text.startswith("// "), file
        declared = "".join(re.findall(r"^// :param (.*)", text, re.MULTILINE))
        assert all(f"{name}:" in declared for name in re.findall(r"\$(\w+)", text)), file
