//! The panel that lists the nodes. It touches only the rows that are in sight.
//!
//! It scrolls by itself, in rows and double precision: egui's offsets, in single precision, skip pixels after some
//! 800,000 rows.

use eframe::egui::{self, Align2, Rect, Role, Sense, TextEdit, TextStyle, Ui, WidgetInfo, pos2, vec2};
use scumble::{NodeId, Scene};
use scumble_egui::{Editor, Viewport};

use super::document::Document;
use super::menus::{self, Command};
use super::outline::{self, Outline, Row};
use super::showing::Lookup;
use super::widgets::{self, Icon};
use crate::Result;

const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 10.0;
const BAR_WIDTH: f32 = 8.0;

#[derive(Default)]
pub struct Tree {
    pub outline: Outline,
    /// The row at the top of the panel.
    pub top: f64,
    /// The last selected node when the tree was last shown, to notice another.
    active: Option<NodeId>,
    pub wants_search: bool,
    view: Lookup,
}

enum Action {
    Open,
    Select,
    Frame,
    /// For the context menu.
    Include,
    SetVisible(bool),
}

impl Tree {
    pub fn new(scene: &Scene) -> Self {
        Self { outline: Outline::new(scene), ..Self::default() }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        editor: &mut Editor,
        viewport: &mut Viewport,
        commands: &mut Vec<Command>,
    ) -> Result {
        let Document { scene, grid, hidden, .. } = document;
        self.view.follow(scene, &viewport.view.visibility);
        ui.add_space(4.0);
        let search = TextEdit::singleline(&mut self.outline.search).desired_width(f32::INFINITY);
        let search = ui.add(search.hint_text("Search")).accessible_name("Search");
        if std::mem::take(&mut self.wants_search) {
            search.request_focus();
        }
        let active = editor.selection().last().copied();
        let is_new = std::mem::replace(&mut self.active, active) != active;
        let reveals = active.filter(|_| is_new || (search.changed() && !self.outline.is_searching()));
        reveals.inspect(|&node| self.outline.reveal(scene, node));
        if search.changed() {
            self.top = 0.0;
        }
        if self.outline.is_searching() {
            ui.weak(format!("{} found", widgets::count(self.outline.rows(scene, *grid).len())));
        }

        let (area, background) = ui.allocate_exact_size(ui.available_size().max(vec2(0.0, 0.0)), Sense::hover());
        let (rows, in_sight) = (self.outline.rows(scene, *grid), f64::from(area.height() / ROW_HEIGHT));
        if let Some(index) = reveals.and_then(|node| rows.iter().position(|row| row.node == node))
            && !(self.top..=self.top + in_sight - 1.0).contains(&(index as f64))
        {
            self.top = index as f64 - in_sight / 2.0;
        }
        if background.contains_pointer() {
            self.top -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
        }
        let area = scroll_bar(ui, area, &mut self.top, rows.len() as f64, in_sight);
        let first = self.top as usize;
        let shown: Vec<Row> = rows.iter().skip(first).take(in_sight as usize + 2).copied().collect();

        // Deep down, the levels that every row in sight shares take no room.
        let depths = || shown.iter().map(|row| row.depth);
        let excess = depths().max().unwrap_or(0).saturating_sub((0.5 * area.width() / INDENT) as u32);
        let (skipped, mut list) =
            (excess.min(depths().min().unwrap_or(0)), ui.new_child(egui::UiBuilder::new().max_rect(area)));
        list.shrink_clip_rect(area);
        for (offset, &Row { node, depth }) in shown.iter().enumerate() {
            let top = area.top() + (offset as f32 - self.top.fract() as f32) * ROW_HEIGHT;
            let rect = Rect::from_min_size(pos2(area.left(), top.round()), vec2(area.width(), ROW_HEIGHT));
            match self.show_row(&list, rect, scene, editor, Row { node, depth: depth - skipped }, commands) {
                Some(Action::Open) => self.outline.toggle(node),
                Some(Action::Select) => self.select(ui, scene, *grid, editor, first + offset),
                Some(Action::Frame) => viewport.frame_nodes([node]),
                Some(Action::SetVisible(visible)) => {
                    hidden.set_by_eye(scene, editor, &mut viewport.view.visibility, node, visible)?
                }
                Some(Action::Include) if !editor.is_selected(node) => editor.set_selection([node]),
                Some(Action::Include) | None => {}
            }
        }
        Ok(())
    }

    fn select(&mut self, ui: &Ui, scene: &Scene, grid: NodeId, editor: &mut Editor, index: usize) {
        let (rows, modifiers) = (self.outline.rows(scene, grid), ui.input(|input| input.modifiers));
        let from = editor.selection().last().and_then(|&last| rows.iter().position(|row| row.node == last));
        match from.filter(|_| modifiers.shift) {
            Some(from) if from <= index => editor.select(rows[from..=index].iter().map(|row| row.node)),
            Some(from) => editor.select(rows[index..=from].iter().rev().map(|row| row.node)),
            None if modifiers.command => editor.toggle(rows[index].node),
            None => editor.set_selection([rows[index].node]),
        }
        self.active = editor.selection().last().copied();
    }

    fn show_row(
        &self,
        ui: &Ui,
        rect: Rect,
        scene: &Scene,
        editor: &Editor,
        Row { node, depth }: Row,
        commands: &mut Vec<Command>,
    ) -> Option<Action> {
        let (visuals, painter, name) = (ui.visuals(), ui.painter(), widgets::one_line(outline::label(scene, node)));
        let (is_visible, is_selected) =
            (scene.properties(node).ok()?.visible && !self.view.hides(node), editor.is_selected(node));
        let button = |rect: Rect, part: &str, label: &dyn Fn() -> String| {
            // By place and not by node, as egui takes a new id in an old place for a mistake.
            let response = ui.interact(rect, ui.make_persistent_id((part, rect.top() as i32)), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label()));
            response
        };
        let whole = button(rect, "row", &|| name.clone());
        let mut action = whole.clicked().then_some(if whole.double_clicked() { Action::Frame } else { Action::Select });
        action = action.or(whole.secondary_clicked().then_some(Action::Include));
        whole.context_menu(|ui| menus::offer_for_selection(ui, true, commands));
        if is_selected || whole.contains_pointer() {
            let fill = if is_selected { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill };
            painter.rect_filled(rect, 3.0, fill);
        }

        let square = |left: f32| Rect::from_min_size(pos2(left, rect.top()), vec2(18.0, ROW_HEIGHT));
        let arrow = square(rect.left() + (depth as f32 * INDENT).min(0.6 * rect.width()));
        if !self.outline.is_searching() && outline::children(scene, node).next().is_some() {
            let (icon, verb) =
                if self.outline.open.contains(&node) { (Icon::Open, "Close") } else { (Icon::Closed, "Open") };
            icon.paint(painter, arrow.center(), visuals.text_color());
            action = button(arrow, "arrow", &|| format!("{verb} {name}")).clicked().then_some(Action::Open).or(action);
        }
        let (icon, verb) = if is_visible { (Icon::Shown, "Hide") } else { (Icon::Hidden, "Show") };
        let eye = button(square(rect.right() - 20.0), "eye", &|| format!("{verb} {name}"));
        let eye_color = if whole.contains_pointer() || is_selected {
            visuals.strong_text_color()
        } else {
            visuals.weak_text_color()
        };
        icon.paint(painter, eye.rect.center(), eye_color);

        let is_shown = |&node: &NodeId| {
            scene.properties(node).is_ok_and(|own| own.visible && own.enabled) && !self.view.hides(node)
        };
        let lineage = Vec::from_iter([node].into_iter().chain(outline::ancestors(scene, node).take(256)));
        let color = match lineage.iter().all(is_shown) && self.view.spares(&lineage) {
            true if is_selected => visuals.strong_text_color(),
            true => visuals.text_color(),
            false => visuals.weak_text_color().gamma_multiply(0.7),
        };
        let mut job =
            egui::text::LayoutJob::simple_singleline(name.clone(), TextStyle::Body.resolve(ui.style()), color);
        job.wrap = egui::text::TextWrapping::truncate_at_width(eye.rect.left() - arrow.right());
        let text = painter.layout_job(job);
        if text.elided {
            whole.on_hover_text(name);
        }
        painter.galley(Align2::LEFT_CENTER.anchor_size(arrow.right_center(), text.size()).min, text, color);
        eye.clicked().then_some(Action::SetVisible(!is_visible)).or(action)
    }
}

/// Keeps `top` within the rows, and returns the area that is left for them.
fn scroll_bar(ui: &Ui, area: Rect, top: &mut f64, rows: f64, in_sight: f64) -> Rect {
    let last = (rows - in_sight).max(0.0);
    *top = top.clamp(0.0, last);
    if last == 0.0 {
        return area;
    }
    let (list, track) = area.split_left_right_at_x(area.right() - BAR_WIDTH);
    let height = (track.height() * (in_sight / rows) as f32).max(24.0);
    let rows_per_point = last / f64::from(track.height() - height).max(1.0);
    let thumb = |top: f64| Rect::from_min_size(track.min + vec2(2.0, (top / rows_per_point) as f32), vec2(6.0, height));
    let response = ui.interact(track, ui.make_persistent_id("scroll bar"), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Nodes"));
    if let Some(at) = response.interact_pointer_pos() {
        let jumps = response.drag_started() && !thumb(*top).y_range().contains(at.y);
        let points = if jumps { at.y - thumb(*top).center().y } else { response.drag_delta().y };
        *top = (*top + f64::from(points) * rows_per_point).clamp(0.0, last);
    }
    ui.painter().rect_filled(thumb(*top), 3.0, ui.style().interact(&response).bg_fill);
    list
}
