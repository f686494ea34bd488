//! What follows the keyword of a map in an MTL file: the name of a file, which may have spaces, with options on either
//! side of it.

use glam::{Affine2, Vec2};
use scumble_scene::{Sampler, TextureId, TextureRef, Wrap};

use crate::plain::numbers::number;
use crate::plain::text::keyword;

pub(super) struct Map {
    /// As it is written.
    pub file: String,
    scale: Vec2,
    offset: Vec2,
    clamp: bool,
    pub strength: f32,
    /// The channel to take a single number from, if one is named.
    pub channel: Option<usize>,
    /// The options that would change the picture, and have no effect.
    pub ignored: Vec<String>,
}

/// An option such as `-s 2 2 1`.
struct Setting<'a> {
    name: String,
    values: Vec<&'a str>,
}

impl Map {
    pub fn parse(text: &str) -> Self {
        let mut settings = Vec::new();
        let mut start = text;
        // The last word is the file's, even if it looks like a value.
        let last = text.split_whitespace().next_back().unwrap_or_default().len();
        while let Some((setting, rest)) = Setting::parse(start, last) {
            settings.push(setting);
            start = rest;
        }

        // The name runs up to where nothing but options follow.
        let leading = settings.len();
        let mut rest = keyword(start).1;
        let mut after_name = rest;
        while !rest.is_empty() {
            if let Some((setting, after)) = Setting::parse(rest, 0) {
                settings.push(setting);
                rest = after;
            } else {
                settings.truncate(leading);
                rest = keyword(rest).1;
                after_name = rest;
            }
        }

        let mut map = Self {
            file: start[..start.len() - after_name.len()].trim_end().to_owned(),
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            clamp: false,
            strength: 1.0,
            channel: None,
            ignored: Vec::new(),
        };
        for setting in settings {
            map.apply(&setting);
        }
        map
    }

    fn apply(&mut self, setting: &Setting<'_>) {
        let value = |n: usize, default| {
            let value = setting.values.get(n).and_then(|word| number(word)).map(|value| value as f32);
            value.filter(|value| value.is_finite()).unwrap_or(default)
        };
        let word = setting.values[0].to_ascii_lowercase();
        match (&*setting.name, &*word) {
            ("-s", _) => self.scale = Vec2::new(value(0, 1.0), value(1, 1.0)),
            ("-o", _) => self.offset = Vec2::new(value(0, 0.0), value(1, 0.0)),
            ("-bm", _) => self.strength = value(0, 1.0),
            ("-clamp", _) => self.clamp = word == "on" || value(0, 0.0) == 1.0,
            ("-imfchan", "r" | "g" | "b" | "m") => self.channel = "rgbm".find(&word),
            // These ask for what is done anyway, or are hints for filtering.
            ("-imfchan", "l") | ("-cc", "off") | ("-blendu" | "-blendv" | "-boost" | "-texres", _) => {}
            ("-mm", _) if [value(0, 0.0), value(1, 1.0)] == [0.0, 1.0] => {}
            ("-t", _) if [value(0, 0.0), value(1, 0.0)] == [0.0, 0.0] => {}
            _ => self.ignored.push(setting.name.clone()),
        }
    }

    pub fn reference(&self, texture: TextureId) -> TextureRef {
        let wrap = if self.clamp { Wrap::Clamp } else { Wrap::Repeat };
        let mut reference = TextureRef::new(texture).with_sampler(Sampler::LINEAR.with_wrap(wrap));
        // The options are for a V that points up.
        let offset = Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        reference.uv_transform = Affine2::from_scale_angle_translation(self.scale, 0.0, offset);
        reference
    }
}

impl<'a> Setting<'a> {
    /// The option at the start of a text, and what follows it. It leaves at least the last `spared` bytes.
    fn parse(text: &'a str, spared: usize) -> Option<(Self, &'a str)> {
        let (name, mut rest) = keyword(text);
        if !name.strip_prefix('-')?.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let name = name.to_ascii_lowercase();
        let takes_any_word = matches!(&*name, "-imfchan" | "-type" | "-colorspace");
        let most = match &*name {
            "-bm" | "-boost" | "-texres" | "-clamp" | "-blendu" | "-blendv" | "-cc" => 1,
            "-mm" => 2,
            _ if takes_any_word => 1,
            _ => 3,
        };
        let mut values = Vec::new();
        while values.len() < most && rest.len() > spared {
            let (word, after) = keyword(rest);
            let is_switch = word.eq_ignore_ascii_case("on") || word.eq_ignore_ascii_case("off");
            if !(takes_any_word || is_switch || number(word).is_some()) {
                break;
            }
            values.push(word);
            rest = after;
        }
        (!values.is_empty()).then_some((Self { name, values }, rest))
    }
}
