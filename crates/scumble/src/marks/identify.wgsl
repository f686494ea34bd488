// The fragment stage of marks in the id pass.

@fragment
fn identify_mark(in: MarkVaryings) -> Texel {
    if paint_mark(in).coverage == 0u {
        discard;
    }
    let mark = load_mark(in.number);
    let position = position_of_mark(mark, in.clip.xy);
    let kind = select(select(KIND_SURFACE, KIND_POINT, POINTS), KIND_LINE, SEGMENTS);
    return identify(in.clip.xy, Found(mark.slot, position, -view.forward, kind, mark.primitive));
}
