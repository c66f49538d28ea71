"""How a range hits a board, alone and against rivals."""

import json

import numpy as np
import pytest

import omaha_fast as of

PLAYER, RIVALS = "JsT9[2-4]@50,AsKs[2-3]3,TTAh2s", ["QsQh7c[8,K]", "Ad[2d,3d]5s[6s,9h]@30,KdKc8s8h"]
LOW_WORDS = {"low", "nutlow", "lowdraw", "nutlowdraw"}


@pytest.mark.parametrize(
    ("board", "rivals", "hilo"),
    [("Ts9s4d", RIVALS[:1], False), ("Ts5d4s8d", RIVALS, True)],
)
def test_each_word_equals_the_range_of_that_word(board, rivals, hilo):
    def equity(player):
        return of.equity([player, *rivals], board, hilo=hilo, method="exact")

    whole = of.Range(PLAYER, board=board)
    result = of.breakdown(PLAYER, board, versus=rivals, hilo=hilo, method="exact")
    assert result.exact and not any(result.stderr.values())
    assert LOW_WORDS & set(result.share) == (LOW_WORDS if hilo else set())
    assert result.overall == pytest.approx(equity(PLAYER).equity[0])
    for shares in (result.share, result.share_versus):
        assert sum(shares[made.label.replace(" ", "")] for made in of.MadeHand) == pytest.approx(1)
    for word, share in result.share.items():
        part = of.Range(f"({PLAYER}):{word}", board=board)
        assert share == pytest.approx(part.weights.sum() / whole.weights.sum())
        met = weight_beside(part, rivals, board)
        assert result.share_versus[word] == pytest.approx(met / weight_beside(whole, rivals, board))
        expected = equity(part).equity[0] if met else np.nan
        assert result.equity[word] == pytest.approx(expected, nan_ok=True)


def weight_beside(held, rivals, board):
    """The weight of all the ways to seat these ranges together."""
    seatings = [(set(), 1)]
    for one in [held, *(of.Range(text, board=board) for text in rivals)]:
        hands = list(zip(map(set, one.hands.tolist()), one.weights, strict=True))
        seatings = [(a | b, x * y) for a, x in seatings for b, y in hands if not a & b]
    return sum(weight for _, weight in seatings)


def test_a_rival_who_holds_the_ace_leaves_no_nut_flush_draw():
    alone, against = (of.breakdown("AKQ", "Ts9s4d", versus=rival) for rival in (None, "AsJhJd2c"))
    assert against.share == alone.share and alone.share["nfd"] > 0 == against.share_versus["nfd"]
    assert (alone.equity, alone.share_versus, alone.stderr, alone.exact) == (None, None, None, True)
    assert "share versus" in repr(against) and "share versus" not in repr(alone)


@pytest.mark.parametrize(
    ("player", "rivals", "trials", "runs"),
    [
        (PLAYER, RIVALS, 5000, 40),
        ("AsAh2s", RIVALS[:1], 5000, 40),
        ("AhAcKh[2-4]@0.5%,QsQh7c7d", ["QsQh7cK,QsQh7c8"], 10_000, 8),  # these seldom fit
    ],
)
def test_samples_lie_within_their_errors(player, rivals, trials, runs):
    question = {"player": player, "board": "Ts5d4s8d", "versus": rivals, "hilo": True}
    exact = of.breakdown(**question, method="exact")
    words = [w for w, share in exact.share_versus.items() if share > 0.1 and exact.equity[w] < 0.9]
    misses = []
    for seed in range(runs):
        found = of.breakdown(**question, method="sample", trials=trials, seed=seed)
        assert not found.exact and found.share == exact.share
        assert found.share_versus == pytest.approx(exact.share_versus, abs=0.04)
        misses += [(found.equity[word] - exact.equity[word]) / found.stderr[word] for word in words]
        misses.append((found.overall - exact.overall) / found.overall_stderr)
    assert np.abs(misses).max() < 5 and 0.6 < np.sqrt(np.mean(np.square(misses))) < 1.4


def test_several_rivals_are_sampled_alike_on_any_threads():
    one, two = (
        of.breakdown(PLAYER, "Ts9s4d", versus=RIVALS, trials=70_000, seed=1, threads=threads)
        for threads in (1, 2)
    )
    assert not one.exact and one.overall == two.overall and "stderr" in repr(one)
    whole = of.breakdown("AsAhKsKh", "Ts9s4d", versus=RIVALS, trials=70_000, seed=1)
    assert whole.equity["nfd"] == whole.overall and np.isnan(whole.stderr["set"])


def test_a_list_is_of_rivals_unless_it_has_only_single_cards():
    def rivals(versus):
        return of.breakdown("AsAhKs2c", "Ts9s4d3h2d", versus=versus, trials=10).versus

    assert rivals(["KdKh", "QdQc"]) == rivals([[45, 46], [41, 40]]) == ("KhKd", "QdQc")
    assert rivals(["KdKh", "Qc"]) == ("KhKd", "Qc")
    assert rivals(["Kd", "Qc"]) == rivals([45, 40]) == rivals(["KdQc"]) == ("KdQc",)
    assert rivals([of.Range("KdKh"), "QdQc"]) == ("KdKh", "QdQc")
    assert rivals(iter(["KK", "QQ"])) == ("KK", "QQ")
    assert len(rivals(of.parse_cards(["KdKh5c5d", "QdQc6c6d"]))) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"versus": []}, "at least one player"),
        ({"versus": ["AA", "AA"], "trials": 1}, "cannot be dealt together"),
        ({"versus": ["*"] * 3, "method": "exact"}, "would take about .*sample instead"),
        ({"versus": ["KK", "Ts2c3c4c"]}, "Ts is in both player 3's hand and the board"),
        ({"method": "guess"}, "method"),
        ({"names": ["Ann", "Bob"]}, "each of the 1 players"),
    ],
)
def test_errors(options, cause):
    with pytest.raises(ValueError, match=cause):
        of.breakdown("AAKK", "Ts9s4d", **options)


def test_in_a_notebook():
    from matplotlib.figure import Figure

    names = ["<i>$a$", r"$\bad$"]
    result = of.breakdown(PLAYER, "Ts5d4s8d", versus=RIVALS[0], hilo=True, names=names)
    table = result.to_frame().set_index("word")
    assert list(table) == ["share", "equity", "stderr", "share_versus"]
    assert table["share_versus"].to_dict() == result.share_versus
    assert "&lt;i&gt;" in result._repr_html_() and "nutlow" in result._repr_html_()
    axes = Figure().subplots()
    assert result.plot(axes) is axes
    axes.figure.draw_without_rendering()
    words = [label.get_text() for label in axes.get_yticklabels()]
    widths = [bar.get_width() for bar in sorted(axes.patches, key=lambda bar: bar.get_y())]
    assert "nutlow" in words and widths == pytest.approx([100 * result.share[w] for w in words])


def test_the_command_takes_several_rivals(cli):
    line = ["range", PLAYER, "--flop", "Ts5d4s", "--versus", "KdKh", "--versus", "QdQc", "--hilo"]
    line += ["--trials", 1000, "--seed", 1]
    printed = cli(*line)
    assert "nutlowdraw" in printed.stdout and "share versus" in printed.stdout
    assert not printed.stderr
    found = json.loads(cli(*line, "--json").stdout)["breakdown"]
    assert (found["versus"], found["exact"], found["equity"]["quads"]) == (
        ["KdKh", "QdQc"],
        False,
        None,
    )
    assert "need a --versus" in cli("range", "AA", "--flop", "Ts5d4s", "--exact", status=2).stderr
