from markdown_it import MarkdownIt

from tests.support.programs import ROOT


def test_code_prints_what_the_page_shows(tmp_path, monkeypatch, capsys):
    tokens = MarkdownIt().parse((ROOT / "docs" / "notebook.md").read_text(encoding="utf-8"))
    code, shown = (
        "".join(token.content for token in tokens if token.info == kind)
        for kind in ("python", "text")
    )
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    printed = capsys.readouterr()
    assert printed.out == shown
    assert "300 items" in printed.err
    passes = names["result"].models.set_index("model")["passes"]
    assert passes.to_dict() == {"large": True, "small": False}
    assert (tmp_path / "audit" / "report.html").exists()
