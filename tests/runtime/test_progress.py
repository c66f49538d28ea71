import builtins
import sys

import omaha_fast as of


def test_a_notebook_without_widgets_gets_a_bar_of_text(monkeypatch, capsys, recwarn):
    shell = type("ZMQInteractiveShell", (), {})()  # the name by which rich knows Jupyter
    monkeypatch.setattr(builtins, "get_ipython", lambda: shell, raising=False)
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.setenv("TERM", "xterm")
    of.deal(1000, progress=True)
    assert "100%" in capsys.readouterr().err
    assert not recwarn
