//! The compounds of the simulated PubChem. Identities and masses are real; other values are made up.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

const FIRST_GENERATED: u32 = 1_000_000;
/// No compound has this CID or a higher one.
const FIRST_UNKNOWN: u32 = 400_000_000;
const GENERATED_KEY: &str = "-GENERATESA-N";

/// CID, title, formula, weight, SMILES, InChIKey, other names.
const TABLE: &str = "
2244|Aspirin|C9H8O4|180.16|CC(=O)OC1=CC=CC=C1C(=O)O|BSYNRYMUTXBXSQ-UHFFFAOYSA-N|acetylsalicylic acid;50-78-2;11126-35-5
338|Salicylic Acid|C7H6O3|138.12|C1=CC=C(C(=C1)C(=O)O)O|YGSDEFSMJLZEOE-UHFFFAOYSA-N|69-72-7
2519|Caffeine|C8H10N4O2|194.19|CN1C=NC2=C1C(=O)N(C(=O)N2C)C|RYYVLZVUVIJVGH-UHFFFAOYSA-N|58-08-2
3672|Ibuprofen|C13H18O2|206.28|CC(C)CC1=CC=C(C=C1)C(C)C(=O)O|HEFNNWSXXWATRW-UHFFFAOYSA-N|15687-27-1
1983|Acetaminophen|C8H9NO2|151.16|CC(=O)NC1=CC=C(C=C1)O|RZVAJINKPMORJF-UHFFFAOYSA-N|paracetamol;103-90-2
241|Benzene|C6H6|78.11|C1=CC=CC=C1|UHOVQNZJYSORNB-UHFFFAOYSA-N|71-43-2
702|Ethanol|C2H6O|46.07|CCO|LFQSCWFLJHTTHZ-UHFFFAOYSA-N|ethyl alcohol;64-17-5
887|Methanol|CH4O|32.042|CO|OKKJLVBELUTLKV-UHFFFAOYSA-N|67-56-1
281|Carbon Monoxide|CO|28.010|[C-]#[O+]|UGFAIRIUMAVXCW-UHFFFAOYSA-N|CO;630-08-0
180|Acetone|C3H6O|58.08|CC(=O)C|CSCPPACGZOOCGX-UHFFFAOYSA-N|67-64-1
962|Water|H2O|18.015|O|XLYOFNOQVPJJNP-UHFFFAOYSA-N|7732-18-5
6342|Acetonitrile|C2H3N|41.05|CC#N|WEVYAHXRMPXWCK-UHFFFAOYSA-N|75-05-8
174|Ethylene Glycol|C2H6O2|62.07|C(CO)O|LYCAIKOWRPUZTN-UHFFFAOYSA-N|107-21-1;25322-68-3
5793|D-Glucose|C6H12O6|180.16|C([C@@H]1[C@H]([C@@H]([C@H](C(O1)O)O)O)O)O|WQZGKKKJIJFFOK-GASJEMHNSA-N|glucose;2280-44-6
176|Acetic Acid|C2H4O2|60.05|CC(=O)O|QTBSBXVTEAMEQO-UHFFFAOYSA-N|64-19-7
517045|Sodium Acetate|C2H3NaO2|82.03|CC(=O)[O-].[Na+]|VMHLLURERBWHNL-UHFFFAOYSA-M|127-09-3
5234|Sodium Chloride|ClNa|58.44|[Na+].[Cl-]|FAPWRFPIFSIZLT-UHFFFAOYSA-M|7647-14-5
7237|o-Xylene|C8H10|106.16|CC1=CC=CC=C1C|CTQNGGLPUBDAKN-UHFFFAOYSA-N|xylene;95-47-6
7809|p-Xylene|C8H10|106.16|CC1=CC=C(C=C1)C|URLKBWYHVLBVBO-UHFFFAOYSA-N|xylene;106-42-3
8058|Hexane|C6H14|86.18|CCCCCC|VLKZOEOYAKHREP-UHFFFAOYSA-N|110-54-3;92112-69-1
4171|Metoprolol|C15H25NO3|267.36|CC(C)NCC(COC1=CC=C(C=C1)CCOC)O|IUBSYMUCCVWXPE-UHFFFAOYSA-N|51384-51-1;56392-17-7;98418-47-4
441308|Metoprolol Tartrate|C34H56N2O12|684.8|CC(C)NCC(COC1=CC=C(C=C1)CCOC)O.CC(C)NCC(COC1=CC=C(C=C1)CCOC)O.[C@@H]([C@H](C(=O)O)O)(C(=O)O)O|YGULWPYYGQCFMP-CEAXSRTFSA-N|56392-17-7
449241|H-89|C20H20BrN3O2S|446.4|O=S(=O)(NCCNC/C=C/c1ccc(Br)cc1)c2cccc3cnccc23|ZKZXNDJNWUTGDK-NSCUHMNNSA-N|
168739|Simulated salt, first form|C2H3KO2|98.14|CC(=O)O[K]|XPCLSVISJWLKJE-UHFFFAOYSA-M|
23688932|Simulated salt, second form|C2H3KO2|98.14|CC(=O)[O-].[K+]|XPCLSVISJWLKJE-UHFFFAOYSA-M|
11979316||C60H120O12|1033.6|OCCCCCCCCCCCCCCCCCCCCCCCCO|UNTITLEDRECORD-UHFFFAOYSA-N|NCS;1234567-89-5";

#[derive(Clone)]
pub struct Compound {
    pub cid: u32,
    pub title: String,
    pub formula: String,
    pub weight: String,
    pub smiles: String,
    pub key: String,
    pub names: Vec<String>,
}

pub fn known() -> &'static [Compound] {
    static KNOWN: LazyLock<Vec<Compound>> = LazyLock::new(|| {
        let compound = |line: &str| {
            let [cid, title, formula, weight, smiles, key, others] =
                line.split('|').map(String::from).collect::<Vec<_>>().try_into().unwrap();
            let names = [&*title].into_iter().chain(others.split(';')).filter(|it| !it.is_empty()).map(String::from);
            Compound { cid: cid.parse().unwrap(), names: names.collect(), title, formula, weight, smiles, key }
        };
        TABLE.trim().lines().map(compound).collect()
    });
    &KNOWN
}

/// The name of made-up compound `number`, counted from 0. Each has properties, a CAS number and, but for every
/// tenth, hazards. Any other CID below 400,000,000 is also a made-up compound.
pub fn generated_name(number: u32) -> String {
    format!("compound {number}")
}

pub fn generated_cid(number: u32) -> u32 {
    FIRST_GENERATED + number
}

/// For a `number` below 100,000,000.
pub fn generated_cas(number: u32) -> String {
    let digits = (900_000_000 + number).to_string();
    let sum: u32 = digits.bytes().rev().zip(1..).map(|(digit, weight)| u32::from(digit - b'0') * weight).sum();
    format!("{}-{}-{}", &digits[..7], &digits[7..], sum % 10)
}

pub fn generated_inchi_key(number: u32) -> String {
    key_of(generated_cid(number))
}

fn key_of(cid: u32) -> String {
    format!("{cid:014}").bytes().map(|digit| char::from(digit - b'0' + b'A')).collect::<String>() + GENERATED_KEY
}

pub fn by_cid(cid: u32) -> Option<Compound> {
    let generated = || {
        let carbons = 3 + cid as usize % 20;
        let number = cid.checked_sub(FIRST_GENERATED).filter(|number| *number < 100_000_000);
        Compound {
            cid,
            title: number.map_or(format!("Simulated compound {cid}"), |number| format!("Compound {number}")),
            formula: format!("C{carbons}H{}NO2", 2 * carbons + 1),
            weight: format!("{:.2}", 14.027 * carbons as f64 + 47.013),
            smiles: format!("N{}(=O)O", "C".repeat(carbons)),
            key: key_of(cid),
            names: number.into_iter().flat_map(|number| [generated_name(number), generated_cas(number)]).collect(),
        }
    };
    let real = known().iter().find(|compound| compound.cid == cid).cloned();
    real.or_else(|| (1..FIRST_UNKNOWN).contains(&cid).then(generated))
}

fn matching(wanted: impl Fn(&Compound) -> bool, generated: Option<u32>) -> Vec<u32> {
    known().iter().cloned().chain(generated.and_then(by_cid)).filter(wanted).map(|compound| compound.cid).collect()
}

pub fn by_name(name: &str) -> Vec<u32> {
    let digits: String = name.chars().filter(char::is_ascii_digit).collect();
    let number = if name.contains('-') { digits.get(1..9) } else { Some(&*digits) };
    let generated = number.and_then(|number| number.parse().ok()).and_then(|it| FIRST_GENERATED.checked_add(it));
    matching(|compound| compound.names.iter().any(|known| known.eq_ignore_ascii_case(name)), generated)
}

/// Like the real one, it knows keys in upper case only.
pub fn by_key(key: &str) -> Vec<u32> {
    let digits = key.bytes().take(14).map(|letter| char::from(letter.wrapping_sub(b'A' - b'0'))).collect::<String>();
    matching(|compound| compound.key == key, digits.parse().ok())
}

impl Compound {
    pub fn inchi(&self) -> String {
        match self.cid {
            2244 => "InChI=1S/C9H8O4/c1-6(10)13-8-5-3-2-4-7(8)9(11)12/h2-5H,1H3,(H,11,12)".to_owned(),
            cid => format!("InChI=1S/{}/c{cid}", self.formula),
        }
    }

    pub fn parent(&self) -> u32 {
        match self.cid {
            517045 | 23688932 => 176,
            441308 => 4171,
            own => own,
        }
    }

    /// How many of 400 bits it has set. All are the first ones, so a Tanimoto score is the smaller over the larger.
    pub fn bits(&self) -> usize {
        if self.cid == 2244 { 400 } else { 200 + (self.cid as usize * 37) % 200 }
    }

    /// The value under a current tag. The outer `None` is for a tag that does not exist.
    pub fn property(&self, tag: &str) -> Option<Option<Value>> {
        let count = |atoms: &[char]| self.smiles.matches(atoms).count();
        let value = match tag {
            "Title" if self.title.is_empty() => return Some(None),
            "Title" | "IUPACName" => json!(self.title),
            "MolecularFormula" => json!(self.formula),
            "MolecularWeight" | "ExactMass" | "MonoisotopicMass" => json!(self.weight),
            "SMILES" => json!(self.smiles),
            "ConnectivitySMILES" => json!(self.smiles.replace(['/', '\\', '@'], "")),
            "InChI" => json!(self.inchi()),
            "InChIKey" => json!(self.key),
            "XLogP" if self.smiles.contains('.') => return Some(None),
            "XLogP" if self.cid == 2244 => json!(1.2),
            "XLogP" => json!(count(&['C']) as f64 / 2.0 - count(&['O', 'N']) as f64),
            "TPSA" if self.cid == 2244 => json!(63.6),
            "TPSA" => json!(count(&['O', 'N']) * 20),
            "HBondAcceptorCount" => json!(count(&['O', 'N'])),
            "RotatableBondCount" => json!(count(&['C']) / 3),
            "HeavyAtomCount" => json!(count(&['C', 'N', 'O'])),
            "CovalentUnitCount" => json!(count(&['.']) + 1),
            "Charge" => json!(0),
            "Fingerprint2D" => json!(STANDARD.encode(fingerprint(self.bits()))),
            "AnnotationTypes" | "SourceCategories" => json!("Simulated"),
            "Complexity" => json!(self.smiles.len()),
            _ if tag.ends_with("Count") || tag.ends_with("3D") => json!(1),
            _ => return None,
        };
        Some(Some(value))
    }
}

fn fingerprint(bits: usize) -> Vec<u8> {
    let mut bytes = [&881_u32.to_be_bytes()[..], &[0; 111]].concat();
    (0..bits).for_each(|bit| bytes[4 + bit / 8] |= 0x80 >> (bit % 8));
    bytes
}
