package mapkit;

/** Whether a route goes round the players' buildings. */
public enum Buildings { Ignore, Avoid }
