"""From orders to the buildings that stand."""

from mapkit import Building, Tile, unit_type
from mapkit.formats import Order
from mapkit.replays.history import follow_orders


def order(frame, action, name, x, y, unit=None):
    return Order(frame, action, name and unit_type(name), Tile(x, y), unit)


def build(frame, name, x, y, unit=None):
    return order(frame, "build", name, x, y, unit)


def lift(frame, x, y, unit=None):
    return order(frame, "lift", None, x, y, unit)


def land(frame, name, x, y, unit=None):
    return order(frame, "land", name, x, y, unit)


def standing(*orders, at=100_000):
    placements = follow_orders(orders, Building(unit_type("cc"), Tile(50, 50)), (64, 64))
    return [(p.type.short_name, *p.tile, p.frame) for p in placements if p.stands_at(at)]


def test_of_repeated_orders_the_last_counts():
    orders = build(100, "pylon", 5, 5), build(110, "pylon", 5, 5)
    assert standing(*orders) == [("pylon", 5, 5, 110)]
    assert standing(*orders, at=105) == []


def test_an_order_that_is_soon_overlapped_never_stood():
    orders = build(100, "forge", 5, 5), build(2500, "pylon", 7, 6)
    assert standing(*orders, at=2000) == []
    assert standing(*orders) == [("pylon", 7, 6, 2500)]


def test_a_building_that_is_overlapped_much_later_stood_until_then():
    orders = build(100, "forge", 5, 5), build(2501, "pylon", 7, 6)
    assert standing(*orders, at=2500) == [("forge", 5, 5, 100)]
    assert standing(*orders, at=2501) == [("pylon", 7, 6, 2501)]


def test_neighbours_do_not_overlap():
    assert len(standing(build(1, "forge", 5, 5), build(2, "pylon", 8, 5), build(3, "pylon", 5, 7))) == 3


def test_a_worker_that_is_still_busy_gives_up_its_building():
    def count(name, gap):
        return len(standing(build(2000, name, 5, 5, unit=1), build(2000 + gap, name, 20, 20, unit=1)))

    assert (count("depot", 599), count("depot", 600)) == (1, 2)
    assert count("evo", 5000) == 1
    assert count("pylon", 10) == 2
    assert len(standing(build(100, "depot", 5, 5, unit=1), build(110, "depot", 20, 20, unit=2))) == 2


def test_a_first_pylon_that_is_placed_again_at_once_was_moved():
    assert standing(build(1166, "pylon", 5, 5, unit=1), build(1222, "pylon", 6, 7, unit=1)) == [
        ("pylon", 6, 7, 1222)
    ]


def test_lifting_and_landing():
    orders = build(100, "barracks", 5, 5), lift(2000, 5, 5), land(2100, "barracks", 6, 5)
    assert standing(*orders, at=1999) == [("barracks", 5, 5, 100)]
    assert standing(*orders, at=2000) == []
    assert standing(*orders) == [("barracks", 6, 5, 2100)]


def test_a_gate_keeps_its_place_in_the_build_order():
    orders = build(100, "barracks", 5, 5), lift(2000, 5, 5), lift(2002, 5, 5), land(2100, "barracks", 5, 5)
    assert standing(*orders, at=2050) == []
    assert standing(*orders) == [("barracks", 5, 5, 100)]


def test_a_second_order_to_land_replaces_the_first():
    orders = lift(2000, 5, 5, 9), land(2100, "barracks", 20, 5, 9), land(2200, "barracks", 30, 5, 9)
    assert standing(build(100, "barracks", 5, 5), *orders) == [("barracks", 30, 5, 2200)]


def test_two_buildings_in_the_air_both_land():
    for one, other in ((None, None), (8, 9)):
        built = build(100, "barracks", 5, 5), build(100, "barracks", 5, 10)
        lifts = lift(2000, 5, 5, one), lift(2001, 5, 10, other)
        lands = land(2100, "barracks", 20, 5, one), land(2200, "barracks", 30, 5, other)
        assert [site[1] for site in standing(*built, *lifts, *lands)] == [20, 30]


def test_a_lift_proves_that_a_doubted_building_stood():
    orders = build(100, "barracks", 5, 5, unit=1), build(500, "depot", 20, 20, unit=1), lift(3000, 5, 5)
    assert ("barracks", 5, 5, 100) in standing(*orders, at=2000)
    assert ("barracks", 5, 5, 100) not in standing(*orders[:2], at=2000)


def test_a_lift_does_not_bring_back_a_building_whose_site_was_used_since():
    orders = build(100, "barracks", 5, 5), build(200, "factory", 7, 5), lift(2000, 7, 5), lift(3000, 5, 5)
    assert standing(*orders, at=1000) == [("factory", 7, 5, 200)]


def test_the_first_depot_is_listed_only_where_it_lands():
    assert standing(order(900, "addon", "comsat", 54, 51)) == [("comsat_station", 54, 51, 900)]
    assert standing(lift(100, 50, 50), land(900, "cc", 9, 9)) == [("command_center", 9, 9, 900)]


def test_a_parent_flies_to_its_addon():
    built = build(100, "factory", 5, 5), build(200, "factory", 30, 30)
    assert standing(*built, order(2000, "addon", "machine_shop", 10, 7)) == [
        ("factory", 30, 30, 200),
        ("factory", 6, 6, 2000),
        ("machine_shop", 10, 7, 2000),
    ]


def test_orders_off_the_map_and_lifts_of_nothing_are_ignored():
    assert standing(build(1, "barracks", 61, 5), build(2, "depot", 5, 65535), lift(3, -2, -2)) == []
