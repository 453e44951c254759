"""What `mapkit features` prints."""

from dataclasses import dataclass

from mapkit.analysis import Balance, Symmetry
from mapkit.analysis.features import Feature, model
from mapkit.game import UnitType
from mapkit.report.text import cell, columns, tally


@dataclass(frozen=True, slots=True)
class Report:
    features: tuple[Feature, ...]  #: Ordered by kind, then top to bottom.
    symmetry: Symmetry  #: How the map's parts mirror or repeat each other.
    balance: tuple[Balance, ...]  #: What each start has, in the order of the starts.

    def table(self) -> str:
        rows = [(feature.kind, feature.px, summary(feature)) for feature in self.features]
        features = columns(["feature", "px", "what"], rows) if rows else "no special features"
        headings = [
            "start",
            "tiles",
            "buildable",
            "main",
            "natural",
            "entrances px",
            "natural px",
            "enemies px",
        ]
        balance = columns(headings, map(_row, self.balance))
        return "\n\n".join([features, f"symmetry: {symmetry_summary(self.symmetry)}", balance])


def symmetry_summary(symmetry: Symmetry) -> str:
    if symmetry.kind == "mirror":
        return f"mirror ({', '.join(symmetry.axes)})"
    return f"rotation by {360 // symmetry.order} degrees" if symmetry.kind == "rotation" else "none"


def summary(feature: Feature) -> str:
    """A few words for a table or a label."""
    match feature:
        case model.IslandBase(ferry=ferry) | model.IslandStart(ferry=ferry):
            return f"{ferry.length_px} px by air" if ferry else "by air only"
        case model.BackDoor() | model.OpenablePath():
            saves = f", saves {feature.saves_px} px" if feature.saves_px else ""
            return f"clear {tally(feature.to_clear)}{saves}"
        case model.NarrowEntrance():
            return f"up to {_name(feature.largest_unit)}"
        case model.MineralWalk():
            return f"{feature.method} at {cell(feature.walks[0].click.tile)}"
        case model.AssimilatorGate():
            return f"{_name(feature.largest_unit)}, then {_name(feature.largest_unit_destroyed)}"
        case model.CliffableNatural():
            return f"a tank reaches {len(feature.minerals)} patches"
        case model.ExposedMain():
            return f"{len(feature.tiles)} tiles in range"
        case model.NoNaturalGas():
            return "no gas on foot" if feature.gas_base is None else f"gas at base {feature.gas_base}"
        case model.BackNatural():
            return f"behind the start at {cell(feature.start_tile)}"
        case model.NeutralSpell():
            return feature.spell.replace("_", " ")
        case model.AsymmetricStarts():
            return ", ".join(difference.measure for difference in feature.differences)


def _name(unit: UnitType | None) -> str:
    return unit.short_name if unit else "nothing"


def _row(share: Balance) -> list[object]:
    wealth = (
        each and f"{each.minerals}+{each.gas}" for each in (share.main_resources, share.natural_resources)
    )
    lengths = share.main_entrances_px, share.natural_px, share.enemies_px
    return [share.start_tile, share.main_tiles, share.buildable_tiles, *wealth, *lengths]
