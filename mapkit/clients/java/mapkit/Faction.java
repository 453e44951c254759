package mapkit;

/** A player's race, under a name that does not clash with JBWAPI's Race. */
public enum Faction { Zerg, Terran, Protoss }
