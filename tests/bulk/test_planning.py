import pytest

import fastem


def test_an_input_that_links_into_the_output_folder_is_refused(tmp_path):
    shard = tmp_path / "out" / "a.jsonl-00000.jsonl"
    fastem.write([fastem.Document("d", "mine")], shard)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").symlink_to(shard)
    with pytest.raises(fastem.FastemError, match="overlap"):
        fastem.run_bulk(tmp_path / "in", tmp_path / "out", overwrite=True)
    assert list(fastem.read(shard)) == [fastem.Document("d", "mine")]
