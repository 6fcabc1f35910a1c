//! Whether a reader would see text, from its formatting.

/// Text below this size, in points, is a speck.
pub const TINY_POINTS: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Shown,
    /// Unseen, but it leaves a gap, as white text does.
    Blank,
    /// Unseen, and it takes no room.
    Collapsed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Rgb([u8; 3]),
    /// A picture, a pattern, or a colour that the viewer picks. Text is assumed to show, since
    /// to call visible text hidden is the worse mistake.
    Unknown,
}

impl Paint {
    pub const WHITE: Self = Self::Rgb([255; 3]);

    /// Parses `RRGGBB`.
    #[cfg(feature = "office")]
    pub fn parse_hex(digits: &str) -> Option<Self> {
        let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        (digits.len() == 6).then_some(Self::Rgb(rgb))
    }

    /// Whether the eye cannot tell one from the other.
    pub fn blends_with(self, other: Self) -> bool {
        const NOTICEABLE: u8 = 16;
        let (Self::Rgb(a), Self::Rgb(b)) = (self, other) else { return false };
        a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) < NOTICEABLE)
    }
}

/// The formatting that can hide text. What is absent is inherited.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextStyle {
    pub hidden: Option<bool>,
    pub color: Option<Paint>,
    pub background: Option<Paint>,
    pub points: Option<f32>,
}

impl TextStyle {
    pub fn over(self, inherited: Self) -> Self {
        Self {
            hidden: self.hidden.or(inherited.hidden),
            color: self.color.or(inherited.color),
            background: self.background.or(inherited.background),
            points: self.points.or(inherited.points),
        }
    }

    /// The visibility where a picture or a shape may be behind the text, if `has_backdrop`.
    pub fn get_visibility_on(mut self, has_backdrop: bool) -> Visibility {
        self.background = self.background.or(has_backdrop.then_some(Paint::Unknown));
        self.visibility()
    }

    pub fn visibility(self) -> Visibility {
        let background = self.background.unwrap_or(Paint::WHITE);
        if self.hidden == Some(true) || self.points.is_some_and(|points| points < TINY_POINTS) {
            Visibility::Collapsed
        } else if self.color.is_some_and(|color| color.blends_with(background)) {
            Visibility::Blank
        } else {
            Visibility::Shown
        }
    }
}
