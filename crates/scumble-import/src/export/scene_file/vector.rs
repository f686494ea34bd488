//! Paths, text, painter groups and clips.

use glam::DAffine2;
use scumble_scene::internal::methods::*;
use scumble_scene::{
    Clip, FillRule, GradientKind, GradientSpread, Paint, Painter, PainterRole, Path, PathShape, Stroke, Text,
};

use super::json::{Json, Keys, Spell, put_differing, word};
use super::writer::Writer;
use crate::error::Result;

impl Spell for Paint {
    fn spell(&self) -> Json {
        let gradient = match self {
            Self::Gradient(gradient) => gradient,
            Self::Color(color) => return color.spell(),
            _ => unreachable!("the scene crate has the same version"),
        };
        let mut keys = Keys::default();
        match gradient.kind {
            GradientKind::Linear { from, to } => keys = keys.with("from", from).with("to", to),
            GradientKind::Radial { focus, focus_radius, center, radius } => {
                keys = keys.with("center", center).with("radius", radius);
                keys.put_unless("focus", focus, center);
                keys.put_unless("focus_radius", focus_radius, 0.0);
            }
            _ => unreachable!("the scene crate has the same version"),
        }
        keys.put_list("stops", gradient.stops.iter().map(|(offset, color)| [offset.spell(), color.spell()]));
        keys.put_unless("spread", gradient.spread, GradientSpread::Pad);
        keys.put_unless("matrix", gradient.transform.to_cols_array(), DAffine2::IDENTITY.to_cols_array());
        keys.spell()
    }
}

fn outline(path: &Path, rule: FillRule) -> Keys {
    // This makes 0 of -0, as reading would.
    let path = path.transformed(DAffine2::IDENTITY);
    Keys::default()
        .with("d", path.curves().to_svg())
        .with("fill_rule", (rule == FillRule::EvenOdd).then_some("evenodd"))
}

pub(super) fn path(shape: &PathShape) -> Keys {
    let mut keys = outline(shape.path(), shape.get_fill_rule()).with("fill", shape.get_fill());
    keys.put("stroke", shape.get_stroke().map(stroke));
    keys.put_unless("stroke_behind", shape.get_stroke_behind(), false);
    keys.put_unless("unpainted", shape.get_fill().is_none() && shape.get_stroke().is_none(), false);
    keys
}

fn stroke(stroke: &Stroke) -> Keys {
    let mut keys = Keys::default().with("color", &stroke.paint).with("width", stroke.width);
    put_differing!(keys, stroke, Stroke::new(stroke.paint.clone(), stroke.width); cap, join, miter_limit, dash_offset);
    keys.put_list("dashes", &stroke.dashes);
    keys
}

impl Spell for Clip {
    fn spell(&self) -> Json {
        match self.paths() {
            [(path, rule)] => outline(path, *rule).spell(),
            all => {
                Keys::default().with("union", Json::list(all.iter().map(|(path, rule)| outline(path, *rule)))).spell()
            }
        }
    }
}

impl Spell for Painter {
    fn spell(&self) -> Json {
        let mut keys = Keys::default();
        put_differing!(keys, self, Self::new(); opacity, blend_space, facing_camera, in_pixels, screen);
        match self.role {
            PainterRole::Picture => {}
            PainterRole::Pattern(size) => keys.put("role", Keys::default().with("pattern", size)),
            role => keys.put("role", word(role)),
        }
        keys.or_true()
    }
}

impl<'a> Writer<'a> {
    pub fn text(&mut self, text: &'a Text) -> Result<Keys> {
        let (mut keys, default) = (Keys::default().with("string", text.as_str()), Text::new(""));
        keys.put_unless("size", text.get_size(), default.get_size());
        keys.put_unless("color", text.get_fill(), &scumble_scene::Color::WHITE.into());
        keys.put_list("font", self.fonts(text.get_fonts())?);
        keys.put("wrap", text.get_wrap());
        keys.put_unless("align", text.get_align(), default.get_align());
        keys.put("line_height", text.get_line_height());
        keys.put_unless("anchor", text.get_anchor(), default.get_anchor());
        keys.put_unless("offset", text.get_offset(), default.get_offset());
        keys.put_unless("facing_camera", text.get_facing_camera(), false);
        keys.put(
            "halo",
            text.get_halo().map(|(paint, width)| Keys::default().with("color", paint).with("width", width)),
        );
        keys.put_unless("hide_whole", text.get_hide_whole(), false);
        keys.put_unless("avoid_overlap", text.get_avoid_overlap(), false);
        Ok(keys)
    }
}
