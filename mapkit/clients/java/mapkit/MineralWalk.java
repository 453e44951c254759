package mapkit;

import java.util.List;

/** A worker at `from` that is ordered to gather from `click` slides through `blockingNeutrals` to `to`. */
public final class MineralWalk {
    public final Pixel from;
    public final Pixel to;
    public final Neutral click;
    public final List<Neutral> blockingNeutrals;
    /** Whether it takes a stack of workers, and many tries. */
    public final boolean push;

    MineralWalk(Value walk, Value feature, BWMap map) {
        from = walk.at("from_px").pixel();
        to = walk.at("to_px").pixel();
        click = walk.at("click").at("id").in(map.neutrals);
        blockingNeutrals = feature.at("blocked_by").neutrals(map);
        push = feature.at("method").text().equals("push");
    }

    boolean leadsThrough(ChokePoint choke) {
        return !click.destroyed && !blockingNeutrals.isEmpty()
                && choke.blockingNeutrals.contains(blockingNeutrals.get(0));
    }
}
