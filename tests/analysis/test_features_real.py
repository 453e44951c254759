"""Features of real maps, by players' accounts of them."""

from collections import Counter

import pytest

import corpus
from duels import kinds, of_kind

COUNTS = [
    ("island_base", {"Andromeda": 2, "Empire of the Sun": 2, "Python": 2, "Lost Temple": 2}),
    ("island_start", {"Dire Straits": 4, "Sparkle": 4, "Plasma": 0}),
    ("back_door", {"Destination": 2, "Heartbreak": 2, "Benzene": 2, "Medusa": 3, "Electric Circuit": 4}),
    ("openable_path", {"Plasma": 6, "Triathlon": 9}),
    ("narrow_entrance", {"BlueStorm": 2}),
    ("mineral_walk", {"Plasma": 6, "Fortress": 4, "Outsider": 6}),
    ("assimilator_gate", {"Troy": 8}),
    ("cliffable_natural", {"Lost Temple": 4, "Tau Cross": 3}),
    ("exposed_main", {"Jade": 4, "Moon Glaive": 3, "Katrina": 0}),
    ("no_natural_gas", {"Nostalgia": 4}),
    ("back_natural", {"Crossing_Field": 2, "Katrina": 4, "Colosseum": 0}),
    ("neutral_spell", {"Triathlon": 9}),
    ("asymmetric_starts", {"Transistor": 1}),
]


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "kind", "count"),
    sorted((name, kind, count) for kind, counts in COUNTS for name, count in counts.items()),
)
def test_counts(name, kind, count):
    assert len(of_kind(corpus.load(name), kind)) == count


@corpus.needs_corpus
@pytest.mark.parametrize(
    "name", corpus.slow_cases(["Fighting Spirit", "Circuit Breaker", "Polypoid", "Radeon"])
)
def test_standard_maps_have_nothing_special(name):
    assert kinds(corpus.load(name)) == set()


@corpus.needs_corpus
@pytest.mark.parametrize(("name", "mined"), [("Destination", True), ("Heartbreak", True), ("Benzene", False)])
def test_what_a_back_door_is_made_of(name, mined):
    doors = of_kind(corpus.load(name), "back_door")
    assert {neutral.type.is_mineral for door in doors for neutral in door.to_clear} == {mined}


@corpus.needs_corpus
def test_troys_gates_pass_only_ghosts_once_destroyed():
    gates = of_kind(corpus.load("Troy"), "assimilator_gate")
    passing = {(gate.largest_unit.short_name, gate.largest_unit_destroyed.short_name) for gate in gates}
    assert passing == {("ultralisk", "ghost")}


@corpus.each(corpus.LADDER + corpus.files("maps/special", "maps/remastered"))
def test_twin_starts_get_the_same_features(name):
    game_map = corpus.load(name)
    if all(len(twins) == 1 for twins in game_map.symmetry.twins):
        pytest.skip("no starts are twins")
    owned = [f for f in game_map.features if hasattr(f, "start_tile") and f.kind != "asymmetric_starts"]
    for twins in game_map.symmetry.twins:
        counts = [Counter(feature.kind for feature in owned if feature.start_tile == tile) for tile in twins]
        assert all(count == counts[0] for count in counts)


@corpus.each(corpus.files("maps/edge", "maps/large", "maps/protected"))
def test_odd_maps_get_an_answer(name):
    game_map = corpus.load(name)
    assert all(game_map.terrain.bounds.contains(feature.px) for feature in game_map.features)
    assert len(game_map.balance) == len(game_map.starts)
