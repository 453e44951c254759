package bwapi;

public enum Race {
    Zerg,
    Terran,
    Protoss,
    Unknown;

    public final int id = ordinal();
}
