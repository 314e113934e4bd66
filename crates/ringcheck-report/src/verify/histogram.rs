//! A bar chart of the starts by their distance to the legitimate set.

use super::measures::amount;
use crate::format::{counted, grouped, tick};
use maud::{Markup, html};
use ringcheck_verify::Measure;
use std::ops::Range;

/// The most bars that leave room for a count above each, besides the first and the last.
const MOST_BARS: usize = 44;
/// The most counts that are listed under a chart with merged bars.
const MOST_LISTED: usize = 2000;
/// The plot's left edge, top, width and height.
pub const PLOT: [f64; 4] = [100.0, 24.0, 640.0, 180.0];
/// The room for one digit.
const DIGIT: f64 = 7.0;

/// The distances that each bar stands for. 0 and the worst case have bars of their own.
fn bars(worst: usize, span: usize) -> Vec<Range<usize>> {
    let between = (1..worst).step_by(span);
    let between = between.map(|first| first..worst.min(first + span));
    let last = (worst > 0).then_some(worst..worst + 1);
    std::iter::once(0..1).chain(between).chain(last).collect()
}

pub fn chart(histogram: &[u64], measure: Measure) -> Markup {
    let [left, top, width, height] = PLOT;
    let worst = histogram.len() - 1;
    let span = worst.saturating_sub(1).div_ceil(MOST_BARS).max(1);
    let bars = bars(worst, span);
    let count = |bar: &Range<usize>| histogram[bar.clone()].iter().sum::<u64>();
    let tallest = bars.iter().map(count).fold(1, u64::max);
    let pitch = width / bars.len().max(8) as f64;
    let room = |count: u64| DIGIT * grouped(count).len() as f64;
    let upright = room(tallest) + 4.0 > pitch;
    // The counts stand above the bars, and the label of the worst case above them.
    let above = if upright { room(tallest) } else { 8.0 };
    let (bottom, y) = (top + height, |count: u64| {
        top + height * (1.0 - count as f64 / tallest as f64)
    });
    let x = |bar: usize| left + pitch * (bar as f64 + 0.5);
    let round = |length: f64| format!("{length:.1}");
    let ticks = ((room(worst as u64) + 8.0) / pitch).ceil() as usize;
    let last = bars.len() - 1;
    html! {
        svg.chart viewBox={ "0 " (-above) " 760 " (248.0 + above) } role="img" aria-label={ "Starts by " (measure) } {
            text x=(left - 8.0) y="10" text-anchor="end" { "starts" }
            @for count in (0..=tallest).step_by(tick(tallest, 4)) {
                line x1=(left) x2=(left + width) y1=(round(y(count))) y2=(round(y(count))) {}
                text x=(left - 8.0) y=(round(y(count) + 4.0)) text-anchor="end" { (grouped(count)) }
            }
            @for (index, bar) in bars.iter().enumerate() {
                @let count = count(bar);
                // The thin tail is what matters most, so only an empty bar is too low to see.
                @let rise = if count == 0 { 0.0 } else { (bottom - y(count)).max(2.0) };
                g.bar.worst[index == last] transform={ "translate(" (round(x(index))) " " (round(bottom - rise)) ")" } {
                    title {
                        @if bar.len() > 1 { (grouped(bar.start)) " to " }
                        (amount(bar.end - 1, measure)) ": " (counted(count, "start"))
                    }
                    rect x=(round(-0.42 * pitch)) width=(round(0.84 * pitch)) height=(round(rise)) {}
                    @if upright {
                        text.count transform="rotate(-90)" x="4" y="4" { (grouped(count)) }
                    } @else {
                        text.count y="-4" text-anchor="middle" { (grouped(count)) }
                    }
                }
                @if index == last || index % ticks == 0 && index + ticks <= last {
                    text x=(round(x(index))) y=(bottom + 16.0) text-anchor="middle" { (grouped(bar.start)) }
                }
            }
            g.worst {
                @let edge = round(x(last) + 0.5 * pitch);
                line x1=(edge) x2=(edge) y1=(2.0 - above) y2=(bottom) stroke-dasharray="3 3" {}
                text x=(edge) dx=(if last < 3 { 6 } else { -6 }) y=(12.0 - above)
                    text-anchor=(if last < 3 { "start" } else { "end" }) {
                    "worst case: " (amount(worst, measure)) ", from " (counted(histogram[worst], "start"))
                }
            }
            text x=(left + width / 2.0) y=(bottom + 38.0) text-anchor="middle" { (measure) }
        }
        @if span > 1 {
            p.faint {
                "Bars are merged: each adds up " (grouped(span)) " distances in a row, and the axis names the \
                 first of them. 0 and the worst case stand alone, so the last bar but one may have fewer."
            }
            @if histogram.len() <= MOST_LISTED {
                details {
                    summary { "Every count" }
                    ul.counts {
                        @for (distance, count) in histogram.iter().enumerate() {
                            li { (amount(distance, measure)) ": " (grouped(count)) }
                        }
                    }
                }
            } @else {
                p.faint { code { "--json" } " has every count." }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_cover_each_distance_once_and_keep_the_ends_apart() {
        for (worst, span) in itertools::iproduct!(0..40, 1..7) {
            let bars = bars(worst, span);
            assert!(bars.iter().cloned().flatten().eq(0..=worst));
            assert_eq!((bars[0].len(), bars[bars.len() - 1].len()), (1, 1));
        }
    }
}
