//! Spells values as the scene file has them: every number in the fewest digits that give it back, and keys in the order of
//! their writing.

use glam::{DQuat, DVec2, DVec3, Quat, Vec2, Vec3};
use scumble_scene::{Color, Metadata, Payload, Size};

use crate::scene_file::Degrees;
use crate::spelling;

/// The most letters of an array or object that stays on one line.
const LINE: usize = 100;
/// What stands for a number that is not finite. In single precision it is infinite.
const BEYOND: &str = "1e39";

/// The text of a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Json(String);

impl Json {
    /// Valid JSON, in whose strings white space does not count.
    pub fn from_text(text: &str) -> Self {
        Self(Vec::from_iter(text.split_whitespace()).join(" "))
    }

    pub fn list(entries: impl IntoIterator<Item: Spell>) -> Self {
        let entries = Vec::from_iter(entries.into_iter().map(|entry| entry.spell().0));
        match entries.iter().any(|entry| entry.contains('{')) {
            true => Self::enclose(["[", "", "]"], &entries),
            false => Self(format!("[{}]", entries.join(", "))),
        }
    }

    fn enclose([open, space, close]: [&str; 3], entries: &[String]) -> Self {
        let letters: usize = entries.iter().map(|entry| entry.len() + 2).sum();
        Self(match entries {
            [] => format!("{open}{close}"),
            _ if letters <= LINE && !entries.iter().any(|entry| entry.contains('\n')) => {
                format!("{open}{space}{}{space}{close}", entries.join(", "))
            }
            _ => format!("{open}\n  {}\n{close}", entries.join(",\n").replace('\n', "\n  ")),
        })
    }

    /// For a list of numbers.
    pub fn is_finite(&self) -> bool {
        !self.0.contains(BEYOND)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// An object that is being written.
#[derive(Default)]
pub(super) struct Keys(Vec<String>);

impl Keys {
    pub fn with(mut self, key: &str, value: impl Spell) -> Self {
        self.put(key, value);
        self
    }

    /// A value of `None` is left out.
    pub fn put(&mut self, key: &str, value: impl Spell) {
        if value.is_there() {
            self.0.push(format!("{}: {}", key.spell().0, value.spell().0));
        }
    }

    pub fn put_unless<T: Spell + PartialEq>(&mut self, key: &str, value: T, default: T) {
        self.put(key, (value != default).then_some(value));
    }

    /// An empty list is left out.
    pub fn put_list(&mut self, key: &str, entries: impl IntoIterator<Item: Spell>) {
        let mut entries = entries.into_iter().peekable();
        let has_any = entries.peek().is_some();
        self.put(key, has_any.then(|| Json::list(entries)));
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if it has no keys.
    pub fn any(self) -> Option<Self> {
        Some(self).filter(|keys| !keys.is_empty())
    }

    /// For a key that is `true` for the defaults.
    pub fn or_true(self) -> Json {
        self.any().map_or(true.spell(), |keys| keys.spell())
    }
}

/// Puts the fields of a value that differ from those of another, under their own names or the given ones.
macro_rules! put_differing {
    ($keys:expr, $value:expr, $default:expr; $($field:ident $(as $key:literal)?),* $(,)?) => {{
        let (value, default) = (&$value, &$default);
        $($keys.put_unless([$($key,)? stringify!($field)][0], &value.$field, &default.$field);)*
    }};
}
pub(super) use put_differing;

pub(super) trait Spell {
    fn spell(&self) -> Json;

    fn is_there(&self) -> bool {
        true
    }
}

impl<T: Spell> Spell for Option<T> {
    fn spell(&self) -> Json {
        self.as_ref().map_or_else(|| Json("null".into()), T::spell)
    }

    fn is_there(&self) -> bool {
        self.is_some()
    }
}

impl<T: Spell + ?Sized> Spell for &T {
    fn spell(&self) -> Json {
        T::spell(self)
    }

    fn is_there(&self) -> bool {
        T::is_there(self)
    }
}

impl<T: Spell> Spell for [T] {
    fn spell(&self) -> Json {
        Json::list(self)
    }
}

impl<T: Spell, const N: usize> Spell for [T; N] {
    fn spell(&self) -> Json {
        Json::list(self)
    }
}

macro_rules! spell {
    ($($($type:ty),* => |$value:ident| $text:expr;)*) => {$($(
        impl Spell for $type {
            fn spell(&self) -> Json {
                let $value = self;
                $text
            }
        }
    )*)*};
}

spell! {
    Json => |json| json.clone();
    Keys => |keys| Json::enclose(["{", " ", "}"], &keys.0);
    bool, u8, u16, u32, usize, i16, i32, i64 => |number| Json(number.to_string());
    f32, f64 => |number| Json(match number {
        _ if !number.is_finite() => format!("{}{BEYOND}", if *number < 0.0 { "-" } else { "" }),
        // Its sign would be lost in reading.
        0.0 => "0".into(),
        _ => format!("{number:?}").trim_end_matches(".0").into(),
    });
    str => |text| Json(serde_json::Value::from(text).to_string());
    String => |text| text.as_str().spell();
    Metadata => |metadata| metadata.iter().fold(Keys::default(), |keys, (key, it)| keys.with(key, Json(it.to_string()))).spell();
    Vec2, Vec3, DVec2, DVec3, Quat, DQuat => |vector| vector.to_array().spell();
    Payload => |payload| payload.0.spell();
    Degrees => |degrees| degrees.0.spell();
    Color => |color| hex(*color).map_or_else(|| color.to_array()[..3 + usize::from(color.a != 1.0)].spell(), |it| it.spell());
    Size => |size| match size {
        Size::Pixels(pixels) => format!("{}px", pixels.spell().0).spell(),
        _ => size.value().spell(),
    };
    scumble_scene::UpAxis, scumble_scene::Topology, scumble_scene::Filter, scumble_scene::Wrap, scumble_scene::BlockFormat,
    scumble_scene::StrokeCap, scumble_scene::StrokeJoin, scumble_scene::PointShape, scumble_scene::TextAlign,
    scumble_scene::BlendSpace, scumble_scene::GradientSpread, scumble_scene::Interpolation, scumble_scene::JointKind,
    scumble_scene::ToneMapping, scumble_scene::OpaqueSort, scumble_scene::BlendedSort, scumble_scene::Transparency,
    scumble_scene::ColorScale, scumble_scene::VolumeMode, scumble_scene::DrawingStyle, scumble_scene::HiddenEdges, scumble_scene::SortPoint, scumble_scene::Diagnostic => |variant| word(variant);
}

pub(super) fn word(variant: impl std::fmt::Debug) -> Json {
    spelling::word(variant, '-').spell()
}

/// A colour's sRGB digits, if they give it exactly.
fn hex(color: Color) -> Option<String> {
    let [r, g, b, a] = color.to_srgba8();
    let alpha = if a == u8::MAX { String::new() } else { format!("{a:02x}") };
    Some(format!("#{r:02x}{g:02x}{b:02x}{alpha}")).filter(|digits| digits.parse::<Color>().is_ok_and(|it| it == color))
}
