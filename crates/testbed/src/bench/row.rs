//! One line of the benchmark's table.

/// What a figure must be.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// At most this, in the figure's own unit.
    AtMost(f64),
    AtLeast(f64),
    /// At most this many times the figure that it is compared with.
    RatioAtMost(f64),
    RatioAtLeast(f64),
}

/// A figure of the product, and what it is compared with.
#[must_use = "a row does nothing until it is printed"]
pub struct Row {
    measure: String,
    figure: f64,
    unit: &'static str,
    other: Option<(String, f64)>,
    target: Option<Target>,
}

impl Row {
    pub const HEADER: &'static str = "| Measure | Sourcebook | Compared with | Ratio | Target |\n|---|---|---|---|---|";

    pub fn new(measure: impl Into<String>, figure: f64, unit: &'static str) -> Self {
        Self { measure: measure.into(), figure, unit, other: None, target: None }
    }

    /// Compares with a peer or a floor that was measured in this run.
    pub fn beside(self, name: &str, figure: f64) -> Self {
        Self { other: Some((name.to_owned(), figure)), ..self }
    }

    /// Compares with an earlier measurement of a peer that cannot be installed.
    pub fn against_earlier(self, name: &str, figure: f64) -> Self {
        self.beside(&format!("{name} (not side by side)"), figure)
    }

    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    pub fn print(self) {
        let Self { measure, figure, unit, other, target } = self;
        let ratio = other.as_ref().map_or(f64::NAN, |(_, other)| figure / other);
        let verdict = target.map(|target| {
            let (met, wanted) = match target {
                Target::AtMost(most) => (figure <= most, format!("at most {} {unit}", rounded(most))),
                Target::AtLeast(least) => (figure >= least, format!("at least {} {unit}", rounded(least))),
                Target::RatioAtMost(most) => (ratio <= most, format!("ratio at most {}", rounded(most))),
                Target::RatioAtLeast(least) => (ratio >= least, format!("ratio at least {}", rounded(least))),
            };
            format!("{}: {}", wanted.trim_end(), if met { "met" } else { "**missed**" })
        });
        let other = other.map(|(name, other)| format!("{name}: {} {unit}", rounded(other))).unwrap_or_default();
        let ratio = if ratio.is_finite() { rounded(ratio) } else { String::new() };
        println!("| {measure} | {} {unit} | {other} | {ratio} | {} |", rounded(figure), verdict.unwrap_or_default());
    }
}

/// Three significant digits, and every digit before the point.
pub fn rounded(figure: f64) -> String {
    if figure.fract() == 0.0 {
        return figure.to_string();
    }
    let decimals = (2.0 - figure.abs().log10().floor()).max(0.0) as usize;
    let text = format!("{figure:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}
