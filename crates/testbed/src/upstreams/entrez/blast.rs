//! BLAST. A job's state is in its RID, so that no test has to wait a minute between two polls.

use crate::{Host, Reply, Request};

pub(super) struct Blast;

impl Host for Blast {
    fn serves(&self, host: &str) -> bool {
        host == "blast.ncbi.nlm.nih.gov"
    }

    fn limit(&self, _: &Request) -> Option<(usize, std::time::Duration, Reply)> {
        Some((1, std::time::Duration::from_secs(10), Reply::text("Too many requests").status(429)))
    }

    fn answer(&self, request: &Request) -> Reply {
        let page = |info: &str, body: &str| {
            Reply::html(format!(
                "<!DOCTYPE html><html><body><!--QBlastInfoBegin\n{info}\nQBlastInfoEnd\n-->{body}</body></html>"
            ))
        };
        let is_whole = ["PROGRAM", "DATABASE", "QUERY"].iter().all(|name| request.param(name).is_some());
        match (request.path.as_str(), request.param("CMD"), request.param("RID")) {
            ("/Blast.cgi", Some("Put"), _) if is_whole && request.param("DATABASE") != Some("nonesuch") => {
                page("    RID = READY000001\n    RTOE = 25", "")
            }
            ("/Blast.cgi", Some("Put"), _) => page("    RID =\n    RTOE =", r#"<p class="error">No such database</p>"#),
            ("/Blast.cgi", Some("Get"), Some(rid)) if request.param("FORMAT_TYPE") == Some("XML2_S") => match rid {
                "READY000001" => report(HIT, ""),
                "NOHITS00001" => report("", "<message>No hits found</message>"),
                "CPULIMIT001" => {
                    report("", "<message>CPU usage limit was exceeded, resulting in SIGXCPU (24).</message>")
                }
                "WAITING0001" => page("\tStatus=WAITING", ""),
                "FAILED00001" => page("\tStatus=FAILED", ""),
                _ => page("\tStatus=UNKNOWN", ""),
            },
            _ => Reply::text("Bad request").status(400),
        }
    }
}

const HIT: &str = "<Hit><description><HitDescr><id>ref|NM_900001.2|</id><accession>NM_900001</accession>\
    <title>Simulated transcript</title><sciname>Homo sapiens</sciname></HitDescr></description><len>24</len><hsps><Hsp>\
    <bit-score>40.1</bit-score><evalue>2e-09</evalue><identity>11</identity><query-from>1</query-from>\
    <query-to>12</query-to><hit-from>20</hit-from><hit-to>9</hit-to><align-len>12</align-len><gaps>0</gaps>\
    <qseq>ACGTACGTACGT</qseq><hseq>ACGTACGAACGT</hseq></Hsp></hsps></Hit>";

fn report(hits: &str, message: &str) -> Reply {
    Reply::xml(format!(
        "<?xml version=\"1.0\"?>\n<BlastXML2><BlastOutput2><report><Report><version>BLASTN 2.15.0+</version>\
         <search-target><Target><db>core_nt</db></Target></search-target><results><Results><search><Search>\
         <query-len>12</query-len><hits>{hits}</hits>{message}</Search></search></Results></results></Report></report>\
         </BlastOutput2></BlastXML2>"
    ))
}
