package mapkit;

import java.util.List;

/** The bot's side of one frame. */
public final class PlayerState {
    public final int frame;
    public final int minerals;
    public final int gas;
    /** All its own, buildings included. */
    public final List<UnitState> units;

    public PlayerState(int frame, int minerals, int gas, List<UnitState> units) {
        this.frame = frame;
        this.minerals = minerals;
        this.gas = gas;
        this.units = units;
    }
}
