//! A series as a PNG line chart. The font is built in, so that the picture is the same on every machine.

use std::error::Error;

use ab_glyph::{Font, FontRef, ScaleFont};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::figures::DAY;
use crate::series::{Point, Summary};

const SIZE: (u32, u32) = (960, 540);
const INK: RGBColor = RGBColor(33, 37, 41);
const FAINT: RGBColor = RGBColor(100, 108, 116);
const GRID: RGBColor = RGBColor(224, 228, 232);
const LINE: RGBColor = RGBColor(26, 98, 196);
const FALL: RGBColor = RGBColor(253, 240, 238);
const MOST_TICKS: usize = 8;
const LONGEST_TITLE: usize = 72;
/// Pixels that one character of a label takes.
const CHARACTER_WIDTH: u32 = 9;
/// Prices that span more than this factor get a logarithmic axis, or their early years would be a flat line.
const LOGARITHMIC_FROM: f64 = 100.0;

pub struct Chart {
    pub title: String,
    pub provider: String,
    pub is_price: bool,
}

/// A place on an axis and its label.
type Tick = (f64, String);

/// A number for people, with enough digits to tell it from one that is `step` away.
pub fn label(number: f64, step: f64) -> String {
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M")];
    let (unit, suffix) = units.into_iter().find(|(unit, _)| number.abs() >= *unit).unwrap_or((1.0, ""));
    let decimals = (-((step / unit).log10() + 1e-9).floor()).clamp(0.0, 300.0) as usize;
    match decimals {
        _ if number == 0.0 => "0".to_owned(),
        ..=12 => format!("{:.decimals$}{suffix}", number / unit),
        _ => format!("{number:.*e}", ((number.abs() / step).log10() + 1e-9).floor().max(0.0) as usize),
    }
}

fn rounded(number: f64) -> String {
    label(number, number.abs() / 1000.0)
}

/// Round values that enclose `low..high`.
fn linear_ticks(low: f64, high: f64) -> Vec<Tick> {
    let spread =
        if high > low { (high - low).max(high.abs() * 1e-9) } else { high.abs().max(f64::MIN_POSITIVE) / 10.0 };
    let spread = if high == 0.0 && low == 0.0 { 1.0 } else { spread };
    let power = 10f64.powf((spread / 6.0).log10().floor());
    let step =
        [1.0, 2.0, 5.0, 10.0].map(|it| it * power).into_iter().find(|step| spread / step <= 6.0).unwrap_or(spread);
    let (first, last) = ((low / step).floor() as i64, (high / step).floor() as i64 + 1);
    (first..=last).map(|index| (index as f64 * step, label(index as f64 * step, step))).collect()
}

/// Round values that enclose `low..high`, placed by their logarithms.
fn logarithmic_ticks(low: f64, high: f64) -> Vec<Tick> {
    let factors: &[f64] = if high / low < 1e5 { &[1.0, 3.0] } else { &[1.0] };
    let powers = (low.log10().floor() as i32..=high.log10().ceil() as i32).map(|power| 10f64.powi(power));
    let values: Vec<_> = powers.flat_map(|power| factors.iter().map(move |factor| factor * power)).collect();
    let first = values.iter().rposition(|value| *value <= low).unwrap_or(0);
    let last = values.iter().position(|value| *value >= high).unwrap_or(values.len() - 1);
    values[first..=last].iter().map(|value| (value.log10(), label(*value, *value))).collect()
}

/// Whole hours, days, months or years between two times in seconds.
fn time_ticks(from: i64, to: i64) -> Vec<Tick> {
    let is_few = |seconds: i64| (to - from) / seconds < MOST_TICKS as i64;
    let time = |seconds| Timestamp::from_second(seconds).unwrap_or_default();
    let ticks = |times: Vec<i64>, format: &dyn Fn(i64) -> &'static str| {
        let within = times.into_iter().filter(|it| (from..=to).contains(it));
        within.map(|it| (it as f64, time(it).strftime(format(it)).to_string())).collect()
    };
    let hours = [1, 3, 6, 12, 24, 2 * 24, 7 * 24, 14 * 24];
    if let Some(step) = hours.map(|hours| hours * 3600).into_iter().find(|step| is_few(*step)) {
        let times = (from / step..=to / step).map(|it| it * step).collect();
        return ticks(times, &|it| if it % DAY == 0 { "%-d %b" } else { "%H:%M" });
    }
    let step = [1, 2, 3, 6, 12, 24, 60].into_iter().find(|months| is_few(months * 30 * DAY)).unwrap_or(120);
    let [first, last] = [from, to].map(|it| i64::from(Offset::UTC.to_datetime(time(it)).year()) * 12);
    let start_of = |month: i64| {
        let date = Date::new((month / 12) as i16, (month % 12 + 1) as i8, 1).ok()?;
        Some(Offset::UTC.to_timestamp(date.into()).ok()?.as_second())
    };
    let months = (first..last + 12).filter(|month| month % step == 0);
    ticks(months.filter_map(start_of).collect(), &|_| if step < 12 { "%b %Y" } else { "%Y" })
}

/// Writes text. Plotters' own text drops each letter's left bearing, which makes `0.5` read as `0. 5`.
struct Pen<'a, 'pixels> {
    canvas: &'a DrawingArea<BitMapBackend<'pixels>, Shift>,
    font: FontRef<'static>,
}

impl Pen<'_, '_> {
    /// `at` is on the baseline, with the share `before` of the text's width to its left.
    fn write(&self, text: &str, size: f32, colour: RGBColor, at: (i32, i32), before: f32) {
        let font = self.font.as_scaled(size);
        let advance = font.h_advance(font.glyph_id('0')).round();
        let left = at.0 as f32 - (advance * text.chars().count() as f32 * before).round();
        for (place, character) in text.chars().enumerate() {
            let glyph =
                font.glyph_id(character).with_scale_and_position(size, (left + advance * place as f32, at.1 as f32));
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let pixel = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                // Drawing into memory cannot fail.
                self.canvas.draw_pixel(pixel, &colour.mix(f64::from(coverage))).ok();
            });
        }
    }
}

impl Chart {
    /// Needs at least two points.
    pub fn png(&self, points: &[Point], summary: &Summary) -> Result<Vec<u8>, Box<dyn Error>> {
        let mut pixels = vec![0; (SIZE.0 * SIZE.1 * 3) as usize];
        self.draw(&mut pixels, points, summary)?;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, SIZE.0, SIZE.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }

    fn draw(&self, pixels: &mut [u8], points: &[Point], summary: &Summary) -> Result<(), Box<dyn Error>> {
        let (low, high) = (summary.low.value, summary.peak.value);
        let is_logarithmic = self.is_price && low > 0.0 && high / low > LOGARITHMIC_FROM;
        let levels = if is_logarithmic { logarithmic_ticks(low, high) } else { linear_ticks(low, high) };
        let (Some((bottom, _)), Some((top, _))) = (levels.first(), levels.last()) else {
            return Err("no scale".into());
        };
        let place = |it: &Point| (it.time.as_second() as f64, if is_logarithmic { it.value.log10() } else { it.value });
        let (left, right) = (place(&summary.start).0, place(&summary.end).0);

        let canvas = BitMapBackend::with_buffer(pixels, SIZE).into_drawing_area();
        canvas.fill(&WHITE)?;
        let pen = Pen { canvas: &canvas, font: FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)? };
        let labels = levels.iter().map(|(_, text)| text.len() as u32).max().unwrap_or(0) * CHARACTER_WIDTH;
        let mut plot = ChartBuilder::on(&canvas)
            .margin_top(84)
            .margin_bottom(64)
            .margin_left((labels + 28).max(56))
            .margin_right(44)
            .build_cartesian_2d(left..right, *bottom..*top)?;
        if let Some(fall) = &summary.largest_drawdown {
            plot.draw_series([Rectangle::new(
                [(place(&fall.from).0, *top), (place(&fall.to).0, *bottom)],
                FALL.filled(),
            )])?;
        }
        for (level, text) in &levels {
            plot.draw_series([PathElement::new([(left, *level), (right, *level)], GRID)])?;
            let (x, y) = plot.backend_coord(&(left, *level));
            pen.write(text, 17.0, INK, (x - 10, y + 5), 1.0);
        }
        for (time, text) in time_ticks(left as i64, right as i64) {
            plot.draw_series([PathElement::new([(time, *bottom), (time, *top)], GRID)])?;
            let (x, y) = plot.backend_coord(&(time, *bottom));
            pen.write(&text, 17.0, INK, (x, y + 25), 0.5);
        }
        // Thin lines side by side, since the joints of a thick one overshoot at sharp turns and show peaks that never were.
        let path: Vec<_> = points.iter().map(|point| plot.backend_coord(&place(point))).collect();
        for (across, down) in [(0, 0), (0, 1), (1, 0)] {
            canvas
                .draw(&PathElement::new(path.iter().map(|(x, y)| (x + across, y + down)).collect::<Vec<_>>(), LINE))?;
        }
        plot.draw_series([Circle::new(place(&summary.peak), 4, LINE.filled())])?;

        let title: String = self.title.chars().take(LONGEST_TITLE).collect();
        let scale = if is_logarithmic { " Log scale." } else { "" };
        let dates = [summary.start, summary.end].map(|point| point.time.strftime("%F").to_string());
        let footer = format!("Source: {}. {} to {}, UTC.{scale}", self.provider, dates[0], dates[1]);
        for (text, size, colour, y) in
            [(title, 24.0, INK, 34), (caption(summary), 17.0, FAINT, 61), (footer, 16.0, FAINT, 528)]
        {
            pen.write(&text, size, colour, (20, y), 0.0);
        }
        Ok(canvas.present()?)
    }
}

fn caption(summary: &Summary) -> String {
    let change = summary.change_pct.map(|percent| format!(" ({percent:+}%)")).unwrap_or_default();
    let fall = summary.largest_drawdown.as_ref().and_then(|fall| fall.change_pct);
    let fall = fall.map(|percent| format!("   Largest drawdown {percent}% (shaded)")).unwrap_or_default();
    format!("Last {}{change}   Peak {}{fall}", rounded(summary.end.value), rounded(summary.peak.value))
}
