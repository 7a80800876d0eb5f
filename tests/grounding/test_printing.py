from grounding.cli._output import say


def test_joiners_are_printed_and_what_steers_a_terminal_is_not(capsys):
    persian = "قهوه\u200cای"
    say(f"{persian}\x1b[2J\u202e\x9b.")
    assert capsys.readouterr().out == f"{persian} [2J  .\n"
