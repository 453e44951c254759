package mapkit;

/** What the reader needs to know of a unit or a building as it is now. Make a new one for each update. */
public final class UnitState {
    public final int id;
    public final int type;
    public final Pixel position;
    public boolean own = true;
    public boolean completed = true;
    public boolean lifted;
    /** Only the wall builder looks at this and the rest. */
    public boolean idle;
    public boolean holding;
    public boolean constructing;
    /** Whether it may be taken as a builder or a plug. */
    public boolean available = true;

    public UnitState(int id, int type, Pixel position) {
        this.id = id;
        this.type = type;
        this.position = position;
    }

    Kind kind() {
        return Kind.of(type);
    }

    Box box() {
        return kind().boxAt(position);
    }
}
