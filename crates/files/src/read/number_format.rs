//! What a workbook's number format adds to the number that a cell holds.

#[derive(Debug, PartialEq)]
pub enum NumberFormat {
    Plain,
    /// The digits are a code, shown through a mask such as `00000` or, for a CAS number, `#-##-#`.
    Code(String),
    /// As in `0.0 "kg"`.
    Unit(String),
}

impl NumberFormat {
    pub fn of(format: &str) -> Self {
        let positive = format.split(';').next().unwrap_or_default();
        let mask = positive.replace(['\\', '"'], "");
        let is_padded = mask.len() > 1 && mask.bytes().all(|byte| byte == b'0');
        let is_group = |group: &str| !group.is_empty() && group.bytes().all(|byte| b"0#?".contains(&byte));
        if is_padded || (mask.contains('-') && mask.split('-').all(is_group)) {
            return Self::Code(mask);
        }
        let unit = positive.rsplit_once(['0', '#']).map_or("", |(_, after)| after);
        match unit.contains(['"', '\\']) && unit.contains(char::is_alphabetic) {
            true => Self::Unit(unit.replace(['\\', '"'], "").trim().to_owned()),
            false => Self::Plain,
        }
    }
}

/// The digits of `number` in the places of `mask`, from the right.
pub fn through_mask(number: u64, mask: &str) -> String {
    let mut digits = number.to_string();
    let place = |mark| if mark == '-' { Some(mark) } else { digits.pop().or((mark == '0').then_some(mark)) };
    let from_right: Vec<_> = mask.chars().rev().filter_map(place).collect();
    digits.chars().chain(from_right.into_iter().rev()).collect()
}
