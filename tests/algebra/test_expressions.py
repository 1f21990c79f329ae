"""What a node knows of its tree is what a walk would find, in this process and in another."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress

import pytest
from algebra.textbook import expanded, table

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.lines import read_line
from rectoverso.algebra.syntax import expressions as ex


@pytest.fixture(scope="module")
def trees():
    found = []
    for identity in table("identities.txt"):
        with suppress(Declined):
            found += read_line(expanded(identity.tex))
    assert len(found) > 200
    return found


def test_searches_agree_with_a_walk(trees):
    kinds = {base for node in ex.walk(*trees) for base in type(node).__mro__[:-1]}
    for tree in trees:
        nodes = ex.walk(tree)
        assert tree.size == len(nodes)
        assert ex.has_operator(tree) == any(node.is_operator for node in nodes)
        assert ex.has_abstract(tree) == any(node.is_abstract for node in nodes)
        for kind in kinds:
            found = [node for node in nodes if isinstance(node, kind)]
            assert (ex.find(kind, tree), ex.contains(tree, kind)) == (found, bool(found))


def test_an_expression_is_found_in_a_set_after_a_trip_to_another_process():
    sent = {ex.Add(ex.Symbol("x"), ex.ONE)}
    script = """
import pickle, sys
from rectoverso.algebra.syntax import expressions as ex
assert ex.Add(ex.Symbol("x"), ex.ONE) in pickle.load(sys.stdin.buffer)
"""
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    command = [sys.executable, "-c", script]
    assert subprocess.run(command, input=pickle.dumps(sent), env=environment).returncode == 0


def test_a_tree_that_doubles_at_each_level_is_refused_as_it_grows():
    node = ex.Symbol("x")
    with pytest.raises(Declined, match="too large"):
        for _ in range(20):
            node = ex.Add(node, node)
