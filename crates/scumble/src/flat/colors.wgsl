// What `paint.wgsl` needs when it is asked for colour, and how the cache holds one.

fn meet(slot: u32, spot: SheetSpot) -> bool {
    return false;
}

fn packed_color(sheet: u32, pixel: vec2u) -> vec2u {
    let color = paint(sheet, spot_of(sheet, pixel));
    return vec2u(pack2x16float(color.xy), pack2x16float(color.zw));
}
