"""predict and export on a team's file."""

import pytest
from cli_kit import write_csv

import cfr
from cfr import _core
from cfr.export import c_function

NAMES = ["a (m)", "b (s)", "unused"]


def save_team(*targets):
    team = cfr.Team(
        [
            cfr.Model(_core.Expression([("variable", column), ("square", 0)]), NAMES, target)
            for column, target in enumerate(targets)
        ]
    )
    team.save("team.json")
    write_csv("data.csv", {"b (s)": [3, 4], "a (m)": [1, 2], "v": [9, 18]})
    return team


@pytest.mark.parametrize(("targets", "header"), [("uv", "u,v"), ("uu", "f0,f1")])
def test_predict_has_a_column_for_each_member(cli, targets, header):
    save_team(*targets)
    assert cli("predict team.json data.csv").out == f"line,{header}\n2,1,9\n3,4,16\n"


def test_each_member_is_scored_against_its_own_target(cli):
    save_team("u", "v")
    u, v = cli("predict team.json data.csv --json").json["members"]
    assert (u["predictions"], u["scores"]) == ([1, 4], None)
    assert (v["predictions"], v["scores"]["mse"]) == ([9, 16], pytest.approx(2))


def test_export_has_a_formula_for_each_member(cli):
    first, second = save_team("u", "v").models
    ran = cli("export team.json")
    assert (ran.out, ran.err) == ("a_m**2\nb_s**2\n", "where a_m is 'a (m)', b_s is 'b (s)'\n")
    functions = c_function(first, "predict_0") + c_function(second, "predict_1")
    assert cli("export team.json --format c").out == functions


@pytest.mark.parametrize("flag", ["--size 2", "--target v"])
def test_flags_for_a_single_model_are_refused(refused, flag):
    save_team("u", "v")
    assert f"leave out {flag.split()[0]}" in refused(f"predict team.json data.csv {flag}")
