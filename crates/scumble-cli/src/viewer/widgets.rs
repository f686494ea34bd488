//! Small pieces that several panels use.

use std::ops::RangeInclusive;

use eframe::egui::{self, Color32, ComboBox, Painter, Pos2, Response, RichText, Role, Sense, Shape, Stroke, Ui, vec2};
use scumble::Color;

use crate::terminal::significant;

/// They are painted, as egui's fonts have none that match each other.
#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Closed,
    Open,
    Shown,
    Hidden,
}

impl Icon {
    pub fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let fill = |corners: &[[f32; 2]]| {
            let corners = corners.iter().map(|&[x, y]| center + vec2(x, y)).collect();
            painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
        };
        let lid = |bulge: f32| {
            let points = (-6..=6).map(|x| center + vec2(x as f32, bulge * (1.0 - (x * x) as f32 / 36.0)));
            painter.line(points.collect(), Stroke::new(1.2, color));
        };
        match self {
            Self::Play => fill(&[[-4.0, -5.5], [5.5, 0.0], [-4.0, 5.5]]),
            Self::Pause => {
                [-4.0, 1.0].into_iter().for_each(|x| fill(&[[x, -5.0], [x + 3.0, -5.0], [x + 3.0, 5.0], [x, 5.0]]))
            }
            Self::Closed => fill(&[[-2.0, -4.0], [3.0, 0.0], [-2.0, 4.0]]),
            Self::Open => fill(&[[-4.0, -2.0], [4.0, -2.0], [0.0, 3.0]]),
            Self::Shown => {
                [-3.8, 3.8].into_iter().for_each(lid);
                painter.circle_filled(center, 1.8, color);
            }
            Self::Hidden => lid(3.0),
        }
    }
}

pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, ui.spacing().interact_size.y), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(Role::Button, true, name));
    let visuals = ui.style().interact(&response);
    ui.painter().rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
    icon.paint(ui.painter(), rect.center(), visuals.text_color());
    response
}

/// A file's text, cut to what a row can show.
pub fn one_line(text: &str) -> String {
    text.chars().take(200).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

/// With commas between the thousands.
pub fn count(number: impl TryInto<u64>) -> String {
    let digits = number.try_into().unwrap_or(u64::MAX).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A number with a noun that agrees with it.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub fn bytes(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}

/// A heading, and under it a table of names and values.
pub fn section(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.add(egui::Label::new(RichText::new(title).strong()).truncate());
    ui.scope(rows);
    ui.add_space(2.0);
}

/// A name, and what `value` adds beside it.
pub fn row<T>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> T) -> T {
    let line = ui.horizontal(|ui| {
        let (size, layout) =
            (vec2(84.0, ui.spacing().interact_size.y), egui::Layout::left_to_right(egui::Align::Center));
        let label = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(RichText::new(name).weak()).truncate())
        });
        ui.spacing_mut().slider_width = (ui.available_width() - 62.0).max(30.0);
        ui.label_inputs_by(label.inner.id, value)
    });
    line.inner
}

pub fn text_row(ui: &mut Ui, name: &str, text: impl AsRef<str>) {
    row(ui, name, |ui| ui.add(egui::Label::new(one_line(text.as_ref())).truncate()));
}

/// A drop-down list of named values.
pub fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    id: &str,
    width: f32,
    value: &mut T,
    choices: &[(T, &str)],
) -> Response {
    let shown = choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, name)| name);
    let list = ComboBox::from_id_salt(id).width(width).selected_text(shown).show_ui(ui, |ui| {
        choices.iter().for_each(|&(choice, name)| _ = ui.selectable_value(value, choice, name));
    });
    list.response.accessible_name(id)
}

pub fn choice_row<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(T, &str)]) {
    row(ui, name, |ui| choice(ui, name, ui.available_width(), value, choices));
}

pub fn slider_row(ui: &mut Ui, name: &str, value: &mut f32, range: RangeInclusive<f32>) -> Response {
    row(ui, name, |ui| {
        with_digits(value, |value| number_slider(ui, value, (*range.start()).into()..=(*range.end()).into()))
    })
}

/// Edits a number of single precision by its fewest digits.
pub fn with_digits(value: &mut f32, edit: impl FnOnce(&mut f64) -> Response) -> Response {
    let mut digits = value.to_string().parse().unwrap_or_default();
    let response = edit(&mut digits);
    if response.changed() {
        *value = digits as f32;
    }
    response
}

/// A value stays as it is until it is edited, in range or not.
pub fn number_slider(ui: &mut Ui, value: &mut f64, range: RangeInclusive<f64>) -> Response {
    let (speed, mut slid) = ((range.end() - range.start()) / 400.0, *value);
    let slider =
        ui.add(egui::Slider::new(&mut slid, range.clone()).clamping(egui::SliderClamping::Edits).show_value(false));
    let mut typed = *value;
    let field =
        ui.add_sized([54.0, ui.spacing().interact_size.y], |ui: &mut Ui| number_field(ui, &mut typed, speed, ""));
    if slider.changed() || field.changed() {
        *value = if slider.changed() { slid } else { typed.clamp(*range.start(), *range.end()) };
    }
    slider | field
}

/// Edits a colour's red, green and blue. One that is brighter than white keeps its brightness.
pub fn color_button(ui: &mut Ui, color: &mut Color) {
    let brightness = color.r.max(color.g).max(color.b).max(1.0);
    let mut rgb = [color.r, color.g, color.b].map(|channel| channel / brightness);
    if ui.color_edit_button_rgb(&mut rgb).changed() {
        [color.r, color.g, color.b] = rgb.map(|channel| channel * brightness);
    }
}

/// It shows a few digits, but all of them while it has the keyboard, as egui then takes its text for the value.
pub fn number_field(ui: &mut Ui, value: &mut f64, speed: f64, unit: &str) -> Response {
    let (id, context) = (ui.next_auto_id(), ui.ctx().clone());
    let text = move |value: f64, _| match context.memory(|memory| memory.has_focus(id)) {
        true => value.to_string(),
        // What is far below one step of a drag is rounding.
        false => significant(if value.abs() < 1e-3 * speed { 0.0 } else { value }),
    };
    ui.add(egui::DragValue::new(value).speed(speed).custom_formatter(text).suffix(unit).clip_text(true))
}
