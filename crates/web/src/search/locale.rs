//! Languages and countries, and each provider's own spelling of them.

use toolkit::ToolError;

/// You.com and Brave take the same languages, in upper and lower case.
const API_LANGUAGES: &str = "ar eu bn bg ca zh-hans zh-hant hr cs da nl en en-gb et fi fr gl de el gu he hi hu is it jp \
    kn ko lv lt ms ml mr nb pl pt-br pt-pt pa ro ru sr sk sl es sv ta te th tr uk vi";
const API_COUNTRIES: &str =
    "AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA ZA ES SE CH TW TR GB US";
/// DuckDuckGo's regions, each language's and each country's usual one before its others.
const REGIONS: &str = "us-en de-de fr-fr es-es nl-nl br-pt cn-zh ar-es au-en at-de be-nl be-fr bg-bg ca-en ca-fr es-ca \
    cl-es co-es hr-hr cz-cs dk-da ee-et fi-fi gr-el hk-tzh hu-hu is-is in-en id-en ie-en il-en it-it jp-jp kr-kr lv-lv \
    lt-lt my-en mx-es nz-en no-no pk-en pe-es ph-en pl-pl pt-pt ro-ro ru-ru xa-ar sg-en sk-sk sl-sl za-en se-sv ch-de \
    ch-fr tw-tzh th-en tr-tr us-es ua-uk uk-en vn-en";

fn listed(list: &'static str, code: &str) -> Option<&'static str> {
    list.split(' ').find(|known| *known == code)
}

/// A language tag in lower case, such as `pt-br`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Language(String);

impl Language {
    pub fn parse(text: &str) -> Result<Self, ToolError> {
        let tag = Self(text.trim().to_ascii_lowercase().replace('_', "-"));
        let plain = tag.0.split('-').all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric()));
        match plain && (2..=3).contains(&tag.primary().len()) {
            true => Ok(tag),
            false => Err(ToolError::invalid(format!("language must be a code such as de or pt-BR, not {text:?}"))),
        }
    }

    /// The ISO 639 code alone.
    pub fn primary(&self) -> &str {
        match self.0.split('-').next().unwrap_or_default() {
            "jp" => "ja",
            "nb" => "no",
            primary => primary,
        }
    }

    fn is_traditional_chinese(&self) -> bool {
        let has = |subtags: &[&str]| self.0.split('-').any(|part| subtags.contains(&part));
        self.primary() == "zh" && has(&["hant", "tw", "hk", "mo"]) && !has(&["hans"])
    }

    /// For You.com and Brave, if they have it.
    pub fn for_apis(&self) -> Option<&'static str> {
        listed(API_LANGUAGES, &self.0).or_else(|| match self.primary() {
            "zh" if self.is_traditional_chinese() => Some("zh-hant"),
            "zh" => Some("zh-hans"),
            "ja" => Some("jp"),
            "no" => Some("nb"),
            "pt" => Some("pt-br"),
            primary => listed(API_LANGUAGES, primary),
        })
    }

    /// You.com's SDK 3.6 has `JA` where its earlier specification had `JP`.
    pub fn for_you(&self) -> Option<String> {
        self.for_apis().map(|code| if code == "jp" { "JA".to_owned() } else { code.to_ascii_uppercase() })
    }

    /// For SearXNG, which takes a country only as part of the language.
    pub fn for_searxng(&self, country: Option<&Country>) -> String {
        let own = self.0.split('-').skip(1).find(|part| part.len() == 2).map(str::to_ascii_uppercase);
        let by_script = self.is_traditional_chinese().then(|| "TW".to_owned());
        let region = country.map(|country| country.0.clone()).or(own).or(by_script);
        region.map_or(self.primary().to_owned(), |region| format!("{}-{region}", self.primary()))
    }

    fn for_duckduckgo(&self) -> &str {
        match self.primary() {
            "zh" if self.is_traditional_chinese() => "tzh",
            "ja" => "jp",
            "ko" => "kr",
            primary => primary,
        }
    }
}

/// An ISO 3166 code in upper case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Country(String);

impl Country {
    pub fn parse(text: &str) -> Result<Self, ToolError> {
        match text.trim().to_ascii_uppercase() {
            code if code == "UK" => Ok(Self("GB".into())),
            code if code.len() == 2 && code.chars().all(|c| c.is_ascii_alphabetic()) => Ok(Self(code)),
            _ => Err(ToolError::invalid(format!("country must be a two-letter code such as DE, not {text:?}"))),
        }
    }

    /// For You.com and Brave, if they have it.
    pub fn for_apis(&self) -> Option<&'static str> {
        listed(API_COUNTRIES, &self.0)
    }

    fn for_duckduckgo(&self) -> String {
        match self.0.as_str() {
            "GB" => "uk".into(),
            "SA" => "xa".into(),
            "SI" => "sl".into(),
            // DuckDuckGo's `sl` is Slovenia.
            "SL" => String::new(),
            code => code.to_ascii_lowercase(),
        }
    }
}

/// DuckDuckGo's one setting for both, and which of the two it stands for.
pub struct Region {
    pub code: &'static str,
    pub has_language: bool,
    pub has_country: bool,
}

impl Region {
    pub fn nearest(language: Option<&Language>, country: Option<&Country>) -> Self {
        let (language, country) = (language.map(Language::for_duckduckgo), country.map(Country::for_duckduckgo));
        let regions = REGIONS.split(' ').chain(["wt-wt"]).filter_map(|code| {
            let (its_country, its_language) = code.split_once('-')?;
            let has_country = country.as_deref() == Some(its_country);
            Some(Self { code, has_language: language == Some(its_language), has_country })
        });
        let best = regions.min_by_key(|region| (!region.has_country, !region.has_language, region.code != "wt-wt"));
        best.unwrap_or(Self { code: "wt-wt", has_language: false, has_country: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_provider_gets_its_own_spelling() {
        let cases = [
            ("zh", None, Some("zh-hans"), "zh", "cn-zh"),
            ("zh_TW", Some("tw"), Some("zh-hant"), "zh-TW", "tw-tzh"),
            ("en-US", None, Some("en"), "en-US", "us-en"),
            ("en-GB", Some("uk"), Some("en-gb"), "en-GB", "uk-en"),
            ("ja", None, Some("jp"), "ja", "jp-jp"),
            ("fr", Some("CA"), Some("fr"), "fr-CA", "ca-fr"),
            ("sw", None, None, "sw", "wt-wt"),
        ];
        for (language, country, apis, searxng, duckduckgo) in cases {
            let (language, country) = (Language::parse(language).unwrap(), country.map(|c| Country::parse(c).unwrap()));
            assert_eq!(language.for_apis(), apis);
            assert_eq!(language.for_searxng(country.as_ref()), searxng);
            assert_eq!(Region::nearest(Some(&language), country.as_ref()).code, duckduckgo);
        }
        assert_eq!(["ja", "zh"].map(|tag| Language::parse(tag).unwrap().for_you().unwrap()), ["JA", "ZH-HANS"]);
    }

    #[test]
    fn a_region_says_what_it_leaves_out() {
        let region = Region::nearest(Some(&Language::parse("fr").unwrap()), Some(&Country::parse("JP").unwrap()));
        assert_eq!((region.code, region.has_country, region.has_language), ("jp-jp", true, false));
    }
}
