// A sheet's colour as the cache holds it.

import super::paint::paint;
import super::sheet::spot_of;

fn packed_color(sheet: u32, pixel: vec2u) -> vec2u {
    let color = paint(sheet, spot_of(sheet, pixel));
    return vec2u(pack2x16float(color.xy), pack2x16float(color.zw));
}
