package mapkit;

/** An order for the unit `unitId`. The adapter gives it to the game. */
public final class WallOrder {
    public enum Kind { Move, QueueMove, Hold, Step, Resume, Lift, Land }

    public final Kind kind;
    public final int unitId;
    /** Where to Move or QueueMove. */
    public final Pixel position;
    /** The Step to carry out, or the one on whose tile to Land. */
    public final BuildStep step;
    /** The unfinished building to Resume. */
    public final int targetId;

    WallOrder(Kind kind, int unitId, Pixel position, BuildStep step, int targetId) {
        this.kind = kind;
        this.unitId = unitId;
        this.position = position;
        this.step = step;
        this.targetId = targetId;
    }

    static WallOrder move(int unitId, Pixel position, boolean queued) {
        return new WallOrder(queued ? Kind.QueueMove : Kind.Move, unitId, position, null, -1);
    }

    static WallOrder of(Kind kind, int unitId, BuildStep step) {
        return new WallOrder(kind, unitId, null, step, -1);
    }
}
