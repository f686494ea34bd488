//! The properties that affect the picture, and those that do not.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// What a percentage is of.
#[derive(Clone, Copy)]
pub(super) enum Axis {
    X,
    Y,
    Diagonal,
    FontSize,
}

/// The values that a property takes.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Color,
    Paint,
    /// A number or a percentage.
    Factor,
    /// One or more, or one of these keywords.
    Lengths(Axis, &'static [&'static str]),
    FontSize,
    FontWeight,
    Keyword(&'static [&'static str]),
    /// Keywords that need no checking, as any that usvg does not know does no harm.
    Keywords,
    Verbatim,
    /// A `url()` of an element with this name, or `none`.
    Link(&'static str),
    PathData,
    Transform,
    TransformOrigin,
    /// Any value but the initial one gives this warning.
    Unsupported(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Property {
    pub name: &'static str,
    pub kind: Kind,
    pub initial: &'static str,
    pub inherited: bool,
    /// Whether an attribute of its name sets it.
    pub is_attribute: bool,
    /// The elements for which CSS sets it, if not all.
    elements: Option<&'static [&'static str]>,
    /// Whether all of its values are supported. Any other is then one that browsers ignore too, so nothing is lost.
    pub is_complete: bool,
}

const fn own(name: &'static str, kind: Kind, initial: &'static str) -> Property {
    Property { name, kind, initial, inherited: false, is_attribute: true, elements: None, is_complete: false }
}

const fn inherited(name: &'static str, kind: Kind, initial: &'static str) -> Property {
    Property { inherited: true, ..own(name, kind, initial) }
}

const fn geometry(name: &'static str, axis: Axis, elements: &'static [&'static str]) -> Property {
    own(name, Kind::Lengths(axis, &["auto"]), "auto").of(elements)
}

impl Property {
    const fn css_only(self) -> Self {
        Self { is_attribute: false, ..self }
    }

    const fn complete(self) -> Self {
        Self { is_complete: true, ..self }
    }

    const fn of(self, elements: &'static [&'static str]) -> Self {
        Self { elements: Some(elements), ..self }
    }

    pub fn applies_to(&self, element: &str) -> bool {
        self.elements.is_none_or(|elements| elements.contains(&element))
    }
}

pub(super) const ANIMATIONS: &str = "animations are not supported; the picture is drawn as stored";

/// In the order in which they are worked out: the first three are what others depend on.
static PROPERTIES: &[Property] = {
    use Axis::{Diagonal, X, Y};
    use Kind::{Color, Factor, Keyword, Keywords, Lengths, Link, Paint, Transform, Unsupported, Verbatim};
    const BOXES: &[&str] = &["rect", "image", "svg", "use", "symbol"];
    const RULES: Kind = Keyword(&["nonzero", "evenodd"]);
    const SMOOTHING: &[&str] =
        &["auto", "smooth", "high-quality", "crisp-edges", "pixelated", "optimizeSpeed", "optimizeQuality"];
    const REFERENCE_BOXES: &[&str] = &["view-box", "fill-box", "content-box", "stroke-box", "border-box"];
    const FILTERS: &str = "filters are not supported; what has one is drawn without it";
    const BLEND_MODES: &str = "blend modes are not supported; what has one blends normally";
    const EFFECTS: &str = "non-scaling strokes are not supported; they scale with their paths";
    &[
        inherited("color-scheme", Keywords, "normal").css_only(),
        inherited("font-size", Kind::FontSize, "medium"),
        inherited("color", Color, "black"),
        // Painting.
        inherited("fill", Paint, "black"),
        inherited("fill-opacity", Factor, "1"),
        inherited("fill-rule", RULES, "nonzero").complete(),
        inherited("stroke", Paint, "none"),
        inherited("stroke-opacity", Factor, "1"),
        inherited("stroke-width", Lengths(Diagonal, &[]), "1"),
        inherited("stroke-linecap", Keyword(&["butt", "round", "square"]), "butt").complete(),
        inherited("stroke-linejoin", Keyword(&["miter", "miter-clip", "round", "bevel"]), "miter"),
        inherited("stroke-miterlimit", Factor, "4"),
        inherited("stroke-dasharray", Lengths(Diagonal, &["none"]), "none"),
        inherited("stroke-dashoffset", Lengths(Diagonal, &[]), "0"),
        inherited("paint-order", Keywords, "normal"),
        inherited("marker-start", Link("marker"), "none"),
        inherited("marker-mid", Link("marker"), "none"),
        inherited("marker-end", Link("marker"), "none"),
        inherited("visibility", Keyword(&["visible", "hidden", "collapse"]), "visible"),
        inherited("image-rendering", Keyword(SMOOTHING), "auto"),
        inherited("color-interpolation", Keyword(&["auto", "sRGB"]), "sRGB"),
        own("stop-color", Color, "black"),
        own("stop-opacity", Factor, "1"),
        own("background-color", Color, "transparent").of(&["svg"]),
        // Compositing.
        own("display", Keywords, "inline"),
        own("opacity", Factor, "1"),
        own("overflow", Keywords, "visible"),
        own("clip-path", Link("clipPath"), "none"),
        inherited("clip-rule", RULES, "nonzero").complete(),
        own("mask", Link("mask"), "none"),
        own("mask-type", Keyword(&["luminance", "alpha"]), "luminance"),
        own("mask-mode", Keyword(&["match-source"]), "match-source").css_only(),
        own("filter", Unsupported(FILTERS), "none"),
        own("mix-blend-mode", Unsupported(BLEND_MODES), "normal").css_only(),
        own("vector-effect", Unsupported(EFFECTS), "none"),
        own("animation", Unsupported(ANIMATIONS), "none").css_only(),
        // Transforms.
        own("transform", Transform, "none"),
        own("translate", Transform, "none").css_only(),
        own("rotate", Transform, "none").css_only(),
        own("scale", Transform, "none").css_only(),
        own("transform-origin", Kind::TransformOrigin, "0 0"),
        own("transform-box", Keyword(REFERENCE_BOXES), "view-box").css_only(),
        // Geometry.
        geometry("x", X, BOXES),
        geometry("y", Y, BOXES),
        geometry("width", X, BOXES),
        geometry("height", Y, BOXES),
        geometry("cx", X, &["circle", "ellipse"]),
        geometry("cy", Y, &["circle", "ellipse"]),
        geometry("r", Diagonal, &["circle"]),
        geometry("rx", X, &["rect", "ellipse"]),
        geometry("ry", Y, &["rect", "ellipse"]),
        geometry("x1", X, &[]),
        geometry("y1", Y, &[]),
        geometry("x2", X, &[]),
        geometry("y2", Y, &[]),
        geometry("dx", X, &[]),
        geometry("dy", Y, &[]),
        own("d", Kind::PathData, "none").of(&["path"]).css_only(),
        // Text.
        inherited("font-family", Verbatim, "serif"),
        inherited("font-weight", Kind::FontWeight, "normal"),
        inherited("font-style", Keywords, "normal"),
        inherited("font-stretch", Verbatim, "normal"),
        inherited("font-variant", Keywords, "normal"),
        inherited("font-kerning", Keyword(&["auto", "normal", "none"]), "auto").css_only(),
        inherited("font-optical-sizing", Keyword(&["auto", "none"]), "auto"),
        inherited("font-variation-settings", Verbatim, "normal"),
        inherited("letter-spacing", Lengths(Axis::FontSize, &["normal"]), "normal"),
        inherited("word-spacing", Lengths(Axis::FontSize, &["normal"]), "normal"),
        inherited("text-anchor", Keyword(&["start", "middle", "end"]), "start"),
        inherited("text-transform", Keyword(&["none", "uppercase", "lowercase"]), "none").css_only(),
        inherited("white-space", Keywords, "normal").css_only(),
        inherited("writing-mode", Keywords, "horizontal-tb"),
        inherited("direction", Keyword(&["ltr", "rtl"]), "ltr"),
        inherited("dominant-baseline", Keywords, "auto"),
        own("alignment-baseline", Keywords, "auto"),
        own("baseline-shift", Lengths(Axis::FontSize, &["baseline", "sub", "super"]), "baseline"),
        own("text-decoration", Verbatim, "none"),
    ]
};

/// A property's place in the order in which they are worked out.
pub(super) fn position(name: &str) -> Option<usize> {
    static POSITIONS: LazyLock<FxHashMap<&str, usize>> =
        LazyLock::new(|| PROPERTIES.iter().map(|property| property.name).zip(0..).collect());
    POSITIONS.get(name).copied()
}

pub(super) fn at(position: usize) -> &'static Property {
    &PROPERTIES[position]
}

pub(super) fn find(name: &str) -> Option<&'static Property> {
    position(name).map(at)
}

/// The property that a name stands for in CSS.
pub(super) fn canonical(name: &str) -> &str {
    match name.strip_prefix("-webkit-").unwrap_or(name) {
        "mask-image" => "mask",
        "animation-name" => "animation",
        "text-decoration-line" => "text-decoration",
        "font-variant-caps" => "font-variant",
        "background" => "background-color",
        unprefixed if position(unprefixed).is_some() => unprefixed,
        _ => name,
    }
}

/// The first words of properties that change nothing in a still SVG picture: those of HTML's layout, of interaction,
/// hints, the notes of editors, and the details of what gets a warning of its own.
const WITHOUT_EFFECT: &str = "align animation appearance aspect-ratio backface block-progression border bottom box \
    buffered-rendering caret color-adjust color-interpolation-filters color-profile color-rendering contain content \
    cursor enable-background flex float flood font-smooth font-synthesis forced-color gap glyph-orientation grid \
    inline-size isolation justify left lighting-color line list margin max min outline overflow padding pointer-events \
    position print-color resize right scroll shape solid tab-size text-align text-decoration text-indent \
    text-orientation text-overflow text-rendering text-size text-wrap top touch-action transform-style transition \
    unicode-bidi user vertical-align white-space will-change word z-index";

fn is_without_effect(name: &str) -> bool {
    let is_prefix = |prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    WITHOUT_EFFECT.split(' ').any(is_prefix)
}

/// Whether a property that is not one of ours is a custom one, or known to browsers.
pub(super) fn is_of_browsers(name: &str) -> bool {
    name.starts_with("--") || is_without_effect(name)
}

/// Whether the picture is the same without a declaration of a property that is not one of ours.
pub(super) fn is_harmless(name: &str, value: &str) -> bool {
    let is_neutral = ["", "0", "none", "normal", "auto", "initial", "inherit", "unset"].contains(&value);
    is_neutral || name.starts_with('-') || is_without_effect(name)
}
