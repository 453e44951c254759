"""Each kind of feature on a built map, beside the nearest thing that must not count."""

import json

import pytest
from click.testing import CliRunner
from PIL import Image

from duels import divided, duel, kinds, loaded, of_kind, slit, with_naturals
from mapkit import unit_type
from mapkit.cli import cli
from mapmaker import CLIFF, HIGH, LOW, MIDDLE, WATER, MapBuilder


def plain():
    return with_naturals(duel())


def with_island():
    return plain().fill(WATER, 50, 0, 28, 24).fill(LOW, 54, 0, 20, 20).base(63, 8, "left")


def with_back_door(y=10):
    builder = plain().fill(LOW, 38, y, 4, 1)
    for _ in range(3):
        builder.mineral(39, y, 16)
    return builder


def egg_wall():
    builder = divided().fill(LOW, 47, 30, 2, 3)
    for y in (30, 31, 32):
        builder.neutral("egg", (47, y)).neutral("egg", (48, y))
    return builder


def gate(kind="assimilator"):
    builder = MapBuilder(96, 64).fill(CLIFF, 0, 30, 96, 2).fill(LOW, 40, 30, 8, 2)
    builder.neutral(kind, px=(1328, 992)).neutral(kind, px=(1470, 992))
    return builder.fill(CLIFF, 47, 30, 1, 2).base(40, 10, start=True).base(40, 48, start=True).base(70, 48)


def with_ledge(ground=HIGH, width=5):
    return plain().fill(CLIFF, 0, 36, 9, 22).fill(ground, 7 - width, 44, width, width)


def low_main():
    return plain().fill(LOW, 0, 0, 38, 26).fill(LOW, 90, 0, 38, 26)


def with_back_naturals():
    builder = MapBuilder(128, 64)
    for x in (0, 126):
        builder.fill(CLIFF, abs(x - 30), 0, 2, 64).fill(LOW, abs(x - 30), 8, 2, 3)
    builder.fill(CLIFF, 0, 26, 30, 4).fill(CLIFF, 98, 26, 30, 4).fill(LOW, 14, 26, 3, 4).fill(
        LOW, 111, 26, 3, 4
    )
    builder.base(8, 10, "left", start=True).base(116, 10, "right", start=True)
    return builder.base(8, 42, "left").base(116, 42, "right")


def with_spells():
    builder = plain().neutral("Spell_Dark_Swarm", (64, 20)).neutral("Spell_Disruption_Web", (64, 30))
    return builder.neutral("arbiter", (64, 50)).neutral("egg", (66, 50)).neutral("egg", (76, 50))


def test_a_plain_map_has_no_features():
    assert loaded(plain()).features == ()


@pytest.mark.parametrize("ground", [LOW, WATER])
def test_an_empty_map_has_no_features(ground):
    assert loaded(MapBuilder(ground=ground)).features == ()


def test_island_base_with_its_ferry():
    [island] = loaded(with_island()).features
    assert island.kind == "island_base"
    assert island.ferry.length_px == pytest.approx(4 * 32 + 23, abs=8)


def test_island_starts_unless_the_way_can_be_cleared():
    assert [feature.start_tile for feature in of_kind(loaded(divided()), "island_start")] == [
        (8, 30),
        (84, 30),
    ]
    assert "island_start" not in kinds(loaded(egg_wall()))


def test_back_door_names_the_stack_and_the_saving():
    game_map = loaded(with_back_door())
    [door] = of_kind(game_map, "back_door")
    assert (door.start_tile, door.into, len(door.to_clear), door.minerals_to_mine) == ((8, 10), "main", 3, 48)
    assert door.sides_px[0].x > door.px.x > door.sides_px[1].x
    ends = [base.px for base in game_map.bases[:2]]
    before, after = (game_map.path(*ends, cleared=cleared).length_px for cleared in (False, True))
    assert door.rush_px == pytest.approx(after, rel=0.01)
    assert door.saves_px >= before - after - 40
    assert "openable_path" not in kinds(game_map)


def test_back_door_into_the_natural():
    [door] = of_kind(loaded(with_back_door(y=35)), "back_door")
    assert door.into == "front"


def test_a_patch_beside_an_open_way_is_no_door():
    assert loaded(with_back_door(y=53)).features == ()


def test_a_patch_before_a_nook_is_no_door():
    assert loaded(plain().fill(LOW, 4, 28, 8, 3).fill(LOW, 6, 31, 2, 3).mineral(6, 32, 8)).features == ()


def test_openable_path_through_eggs():
    [path] = of_kind(loaded(egg_wall()), "openable_path")
    assert (len(path.blocked_by), len(path.to_clear), path.minerals_to_mine) == (6, 2, 0)
    assert (path.detour_px, path.saves_px, path.largest_unit.short_name) == (None, None, "ultralisk")


@pytest.mark.parametrize(
    ("kind", "doors"), [("Special_Stasis_Cell_Prison", 1), ("Special_Khaydarin_Crystal_Form", 0)]
)
def test_an_invincible_building_is_no_door(kind, doors):
    game_map = loaded(divided(4).fill(LOW, 47, 30, 4, 3).neutral(kind, (47, 30)))
    assert len(of_kind(game_map, "openable_path")) == doors


def test_two_doors_in_a_row_are_both_found():
    builder = divided(16).fill(LOW, 47, 31, 16, 1).mineral(47, 31, 8).mineral(61, 31, 8)
    assert len(of_kind(loaded(builder), "openable_path")) == 2


def test_mineral_walk_needs_a_patch_beyond_the_eggs():
    assert "mineral_walk" not in kinds(loaded(egg_wall()))
    [feature] = of_kind(loaded(egg_wall().mineral(52, 28, 8)), "mineral_walk")
    [walk] = feature.walks
    assert (feature.method, walk.click.tile) == ("gather", (52, 28))
    assert walk.from_px.x < 47 * 32 < walk.to_px.x


def test_workers_are_pushed_over_one_patch_but_not_two():
    builder = divided(4).fill(LOW, 47, 31, 4, 1).mineral(47, 31, 8)
    assert [feature.method for feature in of_kind(loaded(builder), "mineral_walk")] == ["push"]
    assert "mineral_walk" not in kinds(loaded(builder.mineral(49, 31, 8)))


def test_narrow_entrance_lists_what_fits():
    [narrow] = of_kind(loaded(slit(3, way_round=True)), "narrow_entrance")
    fits = {unit.short_name for unit in narrow.fits}
    assert {"zergling", "zealot", "scv"} <= fits
    assert not {"dark_templar", "dragoon"} & fits
    assert narrow.detour_px > 1500
    assert of_kind(loaded(slit(3)), "narrow_entrance")[0].detour_px is None


def test_a_gap_that_dragoons_pass_or_barely_miss_is_not_narrow():
    assert "narrow_entrance" not in kinds(loaded(slit(4)))
    assert "narrow_entrance" not in kinds(loaded(slit(2).fill(LOW, 47, 34, 2, 4)))


def test_assimilator_gate_shuts_in_steps():
    [found] = of_kind(loaded(gate()), "assimilator_gate")
    assert (found.largest_unit.short_name, found.largest_unit_destroyed) == ("ultralisk", None)
    assert [post.largest_unit.short_name for post in found.posts] == ["defiler", "defiler"]
    assert found.shuts_in == (0,)


def test_assimilators_in_the_open_are_no_gate():
    assert "assimilator_gate" not in kinds(loaded(gate().fill(LOW, 0, 30, 96, 2)))


def test_cliffable_natural_gives_the_drop_and_what_it_reaches():
    game_map = loaded(with_ledge())
    [ledge] = of_kind(game_map, "cliffable_natural")
    assert ledge.minerals == game_map.bases[ledge.base].minerals
    assert ledge.reaches_depot
    assert game_map.path(ledge.px, ledge.px, "sieged_tank").start_px == ledge.px


@pytest.mark.parametrize("ledge", [{"ground": LOW}, {"width": 2}])
def test_low_ground_or_a_speck_is_no_ledge(ledge):
    assert "cliffable_natural" not in kinds(loaded(with_ledge(**ledge)))


def test_a_tank_on_a_diagonal_ledge_reaches_as_far_as_the_game_lets_it():
    game_map = loaded(plain().fill(CLIFF, 21, 55, 7, 8).fill(HIGH, 22, 56, 5, 5))
    [ledge] = of_kind(game_map, "cliffable_natural")
    tank = unit_type("sieged_tank").box_at(ledge.px)
    patches = game_map.bases[ledge.base].minerals
    assert ledge.minerals == tuple(n for n in patches if tank.game_distance(n.box) <= 384)
    assert max(tank.distance(n.box) for n in ledge.minerals) > 384


def test_an_arbiter_cloaks_further_on_a_diagonal():
    # Gaps of 120 px on both axes are 170 px in a straight line, and 158 by the game's formula.
    builder = plain().neutral("arbiter", px=(2000, 1000)).neutral("egg", px=(2158, 1158))
    [field] = of_kind(loaded(builder), "neutral_spell")
    assert [egg.box.gap(field.source.box) for egg in field.cloaks] == [(120, 120)]


def test_a_main_is_exposed_unless_it_is_higher_than_the_outside():
    west, east = sorted(of_kind(loaded(low_main()), "exposed_main"), key=lambda feature: feature.px.x)
    assert {tile.x for tile in west.tiles} == {35, 36, 37}
    assert len(west.tiles) == pytest.approx(len(east.tiles), abs=2)
    assert west.px.x >= 42 * 32
    assert "exposed_main" not in kinds(loaded(plain().fill(MIDDLE, 42, 0, 44, 64)))


def test_no_natural_gas_points_to_the_next_geyser():
    game_map = loaded(with_naturals(duel(), gas=False).base(62, 8))
    found = of_kind(game_map, "no_natural_gas")
    assert [game_map.bases[feature.gas_base].tile for feature in found] == [(62, 8)] * 2


def test_back_naturals():
    game_map = loaded(with_back_naturals())
    assert [game_map.bases[f.base].tile for f in of_kind(game_map, "back_natural")] == [(8, 42), (116, 42)]


def test_neutral_spells():
    swarm, web, field = loaded(with_spells()).features
    assert (swarm.spell, web.spell, field.spell) == ("dark_swarm", "disruption_web", "cloaking_field")
    assert swarm.box_px.right - swarm.box_px.left + 1 == 160
    assert [neutral.tile for neutral in field.cloaks] == [(66, 50)]


def test_an_extra_patch_makes_starts_asymmetric():
    [found] = loaded(plain().mineral(3, 15)).features
    assert [(d.measure, d.values) for d in found.differences] == [("minerals", (25500, 24000))]


@pytest.mark.parametrize(
    "builder",
    [
        plain(),
        with_island().mineral(3, 15),
        with_back_door(),
        egg_wall().mineral(52, 28, 8),
        slit(3),
        gate(),
        with_ledge(),
        low_main(),
        with_naturals(duel(), gas=False),
        with_back_naturals(),
        with_spells(),
        divided(),
    ],
)
def test_the_command_prints_tabulates_and_draws_every_kind(builder, tmp_path):
    file, png = str(builder.save(tmp_path / "a.scx")), tmp_path / "a.png"
    expected = [feature.kind for feature in loaded(builder).features]
    document = json.loads(CliRunner().invoke(cli, ["features", file]).stdout)
    assert [feature["kind"] for feature in document["features"]] == expected
    assert len(document["balance"]) == 2
    table = CliRunner().invoke(cli, ["features", file, "--table", "--png", str(png)]).stdout
    assert all(word in table for word in [*expected, "symmetry"])
    with Image.open(png) as picture:
        assert picture.width > 700
