//! A bar chart of the configurations by their distance to the legitimate set.

use crate::format::{counted, grouped};
use maud::{Markup, html};
use ringcheck_verify::Measure;

const MOST_BARS: usize = 200;
/// The plot's left edge, top, width and height.
pub const PLOT: [f64; 4] = [100.0, 24.0, 640.0, 180.0];

pub fn chart(histogram: &[u64], measure: Measure) -> Markup {
    let [left, top, width, height] = PLOT;
    let span = histogram.len().div_ceil(MOST_BARS);
    let bars: Vec<u64> = histogram
        .chunks(span)
        .map(|counts| counts.iter().sum())
        .collect();
    let tallest = bars.iter().copied().max().unwrap_or(0).max(1);
    let pitch = width / bars.len().max(8) as f64;
    let y = |count: u64| top + height * (1.0 - count as f64 / tallest as f64);
    let x = |bar: usize| left + pitch * bar as f64;
    let round = |length: f64| format!("{length:.1}");
    html! {
        svg.chart viewBox="0 0 760 248" role="img" aria-label={ "Configurations by " (measure) } {
            text x=(left - 8.0) y="10" text-anchor="end" { "configurations" }
            @for count in (0..=tallest).step_by(tick(tallest, 4)) {
                line x1=(left) x2=(left + width) y1=(round(y(count))) y2=(round(y(count))) {}
                text x=(left - 8.0) y=(round(y(count) + 4.0)) text-anchor="end" { (grouped(count)) }
            }
            @for (bar, &count) in bars.iter().enumerate() {
                // The thin tail is what matters most, so no bar is too low to see.
                @let rise = (top + height - y(count)).max(1.5);
                rect x=(round(x(bar) + 0.08 * pitch)) y=(round(top + height - rise))
                    width=(round(0.84 * pitch)) height=(round(rise)) {
                    title {
                        @if span > 1 { (grouped(bar * span)) " to " }
                        (super::measures::amount((bar * span + span).min(histogram.len()) - 1, measure))
                        ": " (counted(count, "configuration"))
                    }
                }
            }
            @for bar in (0..bars.len()).step_by(tick(bars.len() as u64, 14)) {
                text x=(round(x(bar) + pitch / 2.0)) y=(top + height + 16.0) text-anchor="middle" {
                    (grouped(bar * span))
                }
            }
            text x=(left + width / 2.0) y=(top + height + 38.0) text-anchor="middle" { (measure) }
        }
    }
}

/// The least of 1, 2, 5, 10, 20, ... that cuts `range` into at most `parts`.
pub fn tick(range: u64, parts: u64) -> usize {
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.find(|step| range / step <= parts).unwrap_or(range) as usize
}
