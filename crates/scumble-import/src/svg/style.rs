//! usvg's paths, paints and strokes as the scene's.

use glam::{DAffine2, DVec2};
use scumble_scene::{
    Color, FillRule, Gradient, GradientKind, GradientSpread, Paint, Path, PathShape, Stroke, StrokeCap, StrokeJoin,
};
use usvg::tiny_skia_path::{self, PathSegment};

pub(super) fn affine(transform: usvg::Transform) -> DAffine2 {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = transform;
    DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from))
}

fn point(x: f32, y: f32) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

pub(super) fn path(path: &usvg::Path) -> Path {
    let at = |at: tiny_skia_path::Point| point(at.x, at.y);
    let built = path.data().segments().fold(Path::builder(), |path, segment| match segment {
        PathSegment::MoveTo(to) => path.move_to(at(to)),
        PathSegment::LineTo(to) => path.line_to(at(to)),
        PathSegment::QuadTo(control, to) => path.quad_to(at(control), at(to)),
        PathSegment::CubicTo(first, second, to) => path.cubic_to(at(first), at(second), at(to)),
        PathSegment::Close => path.close(),
    });
    built.build()
}

pub(super) fn rule(path: &usvg::Path) -> FillRule {
    match path.fill().map(usvg::Fill::rule) {
        Some(usvg::FillRule::EvenOdd) => FillRule::EvenOdd,
        _ => FillRule::NonZero,
    }
}

fn color(color: usvg::Color, opacity: f32) -> Color {
    Color::from_srgba8([color.red, color.green, color.blue, 255]).with_alpha(opacity)
}

fn gradient(kind: GradientKind, base: &usvg::BaseGradient, opacity: f32) -> Paint {
    let spread = match base.spread_method() {
        usvg::SpreadMethod::Pad => GradientSpread::Pad,
        usvg::SpreadMethod::Reflect => GradientSpread::Reflect,
        usvg::SpreadMethod::Repeat => GradientSpread::Repeat,
    };
    let add = |gradient: Gradient, stop: &usvg::Stop| {
        gradient.stop(stop.offset().get(), color(stop.color(), stop.opacity().get() * opacity))
    };
    base.stops().iter().fold(Gradient::new(kind).spread(spread).transform(affine(base.transform())), add).into()
}

/// The shapes that draw a path, from the back. A fill or a stroke with a pattern is a shape of its own, with the pattern.
pub(super) fn shapes(element: &usvg::Path) -> Vec<(PathShape, Option<&usvg::Pattern>)> {
    let behind = element.paint_order() == usvg::PaintOrder::StrokeAndFill;
    let bare = PathShape::new(path(element)).fill_rule(rule(element)).stroke_behind(behind);
    let filled = |shape: PathShape| match element.fill() {
        Some(fill) => shape.fill(paint(fill.paint(), fill.opacity().get())),
        None => shape,
    };
    let stroked = |shape: PathShape| match element.stroke() {
        Some(outline) => shape.stroke(stroke(outline)),
        None => shape,
    };
    let fill_pattern = element.fill().and_then(|fill| pattern(fill.paint()));
    let stroke_pattern = element.stroke().and_then(|stroke| pattern(stroke.paint()));
    if fill_pattern.or(stroke_pattern).is_none() || element.fill().is_none() || element.stroke().is_none() {
        return vec![(stroked(filled(bare)), fill_pattern.or(stroke_pattern))];
    }
    let (fill, stroke) = ((filled(bare.clone()), fill_pattern), (stroked(bare), stroke_pattern));
    if behind { vec![stroke, fill] } else { vec![fill, stroke] }
}

fn pattern(paint: &usvg::Paint) -> Option<&usvg::Pattern> {
    if let usvg::Paint::Pattern(pattern) = paint { Some(pattern) } else { None }
}

fn stroke(stroke: &usvg::Stroke) -> Stroke {
    let cap = match stroke.linecap() {
        usvg::LineCap::Butt => StrokeCap::Butt,
        usvg::LineCap::Round => StrokeCap::Round,
        usvg::LineCap::Square => StrokeCap::Square,
    };
    let join = match stroke.linejoin() {
        usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => StrokeJoin::Miter,
        usvg::LineJoin::Round => StrokeJoin::Round,
        usvg::LineJoin::Bevel => StrokeJoin::Bevel,
    };
    let dashes: Vec<f64> = stroke.dasharray().unwrap_or_default().iter().map(|&length| length.into()).collect();
    let solid = Stroke::new(paint(stroke.paint(), stroke.opacity().get()), stroke.width().get().into());
    let miter_limit = stroke.miterlimit().get().min(1e9).into();
    solid.cap(cap).join(join).miter_limit(miter_limit).dashes(dashes, stroke.dashoffset().into())
}

fn paint(paint: &usvg::Paint, opacity: f32) -> Paint {
    match paint {
        usvg::Paint::Color(solid) => color(*solid, opacity).into(),
        usvg::Paint::LinearGradient(linear) => {
            let (from, to) = (point(linear.x1(), linear.y1()), point(linear.x2(), linear.y2()));
            gradient(GradientKind::Linear { from, to }, linear, opacity)
        }
        usvg::Paint::RadialGradient(radial) => {
            let (focus, center) = (point(radial.fx(), radial.fy()), point(radial.cx(), radial.cy()));
            let (focus_radius, radius) = (radial.fr().get().into(), radial.r().get().into());
            gradient(GradientKind::Radial { focus, focus_radius, center, radius }, radial, opacity)
        }
        // The pattern takes the place of the colour, and keeps the opacity.
        usvg::Paint::Pattern(_) => Color::WHITE.with_alpha(opacity).into(),
    }
}
