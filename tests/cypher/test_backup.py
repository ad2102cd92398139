import json
import stat

import pytest

from stancegraph import Study
from stancegraph.errors import BadInputError, ServerError, StudyError
from tests.support import cli, posts, snapshot, values

POSTS = posts("ann: #yes trees", "bob: #no cars @ann", "cat: trees", "eve: #yes")


def test_a_restored_study_has_its_graph_results_pseudonyms_and_erasures(tmp_path):
    dump = tmp_path / "my étude.dump"
    with Study(tmp_path / "first") as first:
        first.run(POSTS, seeds={"pro": ["yes"], "anti": ["no"]})
        first.erase("eve")
        graph, password = snapshot(first), first.status().password
        pseudonyms = first.export(pseudonymize=True).files[0].read_text()
        assert "another program has the study" in cli("backup", dump, study=first).stderr
        with pytest.raises(StudyError, match="holds a study already"):
            first.restore(__file__)

        backed_up = first.backup(dump)

        with pytest.raises(BadInputError, match="a backup replaces nothing"):
            first.backup(dump)
    assert {stat.S_IMODE(file.stat().st_mode) for file in (dump, backed_up.secrets)} == {0o600}
    assert password not in backed_up.secrets.read_text()

    (cut := tmp_path / "cut.dump").write_bytes(dump.read_bytes()[:5000])
    with Study(tmp_path / "second") as second:
        with pytest.raises(ServerError, match="reading the dump failed, and the study is unchanged"):
            second.restore(cut)

        assert second.restore(dump).posts == 3

        assert snapshot(second) == graph
        assert (second.path / "stances.csv").read_text() == (first.path / "stances.csv").read_text()
        assert second.export(pseudonymize=True).files[0].read_text() == pseudonyms
        second.load(POSTS)
        assert values(second, "MATCH (u:User) RETURN u.screen_name") == {"ann", "bob", "cat"}

    backed_up.secrets.unlink()
    colleagues = cli("restore", dump, "--study", tmp_path / "third", "--json")
    assert json.loads(colleagues.stdout)["posts"] == 3
    assert "pseudonyms start afresh" in colleagues.stderr


def test_a_server_of_ones_own_is_not_dumped_from_here(study, tmp_path):
    with pytest.raises(BadInputError, match="Use neo4j-admin"):
        study.backup(tmp_path / "theirs.dump")
