<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">90000001</PMID><Article PubModel="Print">
<Journal><JournalIssue CitedMedium="Internet"><Volume>12</Volume><Issue>3</Issue><PubDate><Year>2021</Year><Month>Nov</Month></PubDate></JournalIssue><Title>Journal of Simulated Medicine</Title><ISOAbbreviation>J Simul Med</ISOAbbreviation></Journal>
<ArticleTitle>Low-dose aspirin and colorectal cancer: a randomised trial.</ArticleTitle><Pagination><MedlinePgn>101-9</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="Y">10.5555/sim.2021.001</ELocationID><ELocationID EIdType="pii" ValidYN="Y">S90000001</ELocationID>
<Abstract><AbstractText Label="BACKGROUND">Aspirin may prevent colorectal cancer.</AbstractText><AbstractText Label="RESULTS">Aspirin lowered the incidence of colorectal cancer by 18% (<i>P</i>&lt;0.001), or 12 cases per 10<sup>5</sup> person-years.</AbstractText></Abstract>
<AuthorList CompleteYN="Y"><Author ValidYN="Y"><LastName>Sample</LastName><ForeName>Ann B</ForeName><Initials>AB</Initials><Identifier Source="ORCID">https://orcid.org/0000-0000-0000-0001</Identifier><AffiliationInfo><Affiliation>Department of Examples, Simulated University.</Affiliation></AffiliationInfo></Author><Author ValidYN="Y"><LastName>Placeholder</LastName><ForeName>Carl</ForeName><Initials>C</Initials><AffiliationInfo><Affiliation>Department of Examples, Simulated University.</Affiliation></AffiliationInfo></Author><Author ValidYN="Y"><CollectiveName>Simulated Trial Group</CollectiveName></Author></AuthorList>
<Language>eng</Language><GrantList><Grant><GrantID>R01 4002.e26</GrantID><Agency>Heart &amp;amp; Lung Fund</Agency><Country>Exampleland</Country></Grant></GrantList><PublicationTypeList><PublicationType>Journal Article</PublicationType><PublicationType>Randomized Controlled Trial</PublicationType></PublicationTypeList></Article>
<MeshHeadingList><MeshHeading><DescriptorName UI="D001241" MajorTopicYN="N">Aspirin</DescriptorName><QualifierName UI="Q000627" MajorTopicYN="Y">therapeutic use</QualifierName></MeshHeading><MeshHeading><DescriptorName UI="D006801" MajorTopicYN="N">Humans</DescriptorName></MeshHeading></MeshHeadingList><KeywordList><Keyword>chemoprevention</Keyword></KeywordList>
</MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>2021</Year><Month>1</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pubmed">90000001</ArticleId><ArticleId IdType="doi">10.5555/sim.2021.001</ArticleId><ArticleId IdType="pmc">PMC9000001</ArticleId></ArticleIdList>
<ReferenceList><Reference><Citation>Fixture D. J Simul Med. 2018;9:1-20.</Citation><ArticleIdList><ArticleId IdType="doi">10.5555/sim.2018.004</ArticleId><ArticleId IdType="pubmed">90000004</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle>

<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">90000002</PMID><Article PubModel="Print">
<Journal><JournalIssue CitedMedium="Internet"><Volume>6</Volume><Issue>1</Issue><PubDate><Year>2015</Year><Month>Nov</Month></PubDate></JournalIssue><Title>Journal of Simulated Medicine</Title><ISOAbbreviation>J Simul Med</ISOAbbreviation></Journal>
<ArticleTitle>Aspirin reverses hearing loss in twelve volunteers.</ArticleTitle><Pagination><MedlinePgn>33-8</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="Y">10.5555/SIM.2015.002</ELocationID><ELocationID EIdType="pii" ValidYN="Y">S90000002</ELocationID>
<Abstract><AbstractText>All twelve volunteers regained their hearing after one dose of aspirin.</AbstractText></Abstract>
<AuthorList CompleteYN="Y"><Author ValidYN="Y"><LastName>Mock</LastName><ForeName>Eve</ForeName><Initials>E</Initials></Author></AuthorList>
<Language>eng</Language><PublicationTypeList><PublicationType>Journal Article</PublicationType><PublicationType>Retracted Publication</PublicationType></PublicationTypeList></Article>
<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"><RefSource>J Simul Med. 2017 Nov;8(2):90</RefSource><PMID Version="1">90000003</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>2015</Year><Month>1</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pubmed">90000002</ArticleId><ArticleId IdType="doi">10.5555/SIM.2015.002</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>

<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">90000003</PMID><Article PubModel="Print">
<Journal><JournalIssue CitedMedium="Internet"><Volume>8</Volume><Issue>2</Issue><PubDate><Year>2017</Year><Month>Nov</Month></PubDate></JournalIssue><Title>Journal of Simulated Medicine</Title><ISOAbbreviation>J Simul Med</ISOAbbreviation></Journal>
<ArticleTitle>Retraction notice: hearing loss in twelve volunteers.</ArticleTitle><Pagination><MedlinePgn>90</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="Y">10.5555/sim.2017.003</ELocationID><ELocationID EIdType="pii" ValidYN="Y">S90000003</ELocationID>
<Language>eng</Language><PublicationTypeList><PublicationType>Retraction of Publication</PublicationType></PublicationTypeList></Article>
<CommentsCorrectionsList><CommentsCorrections RefType="RetractionOf"><RefSource>J Simul Med. 2015 Nov;6(1):33-8</RefSource><PMID Version="1">90000002</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>2017</Year><Month>1</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pubmed">90000003</ArticleId><ArticleId IdType="doi">10.5555/sim.2017.003</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>

<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">90000004</PMID><Article PubModel="Print">
<Journal><JournalIssue CitedMedium="Internet"><Volume>9</Volume><Issue>1</Issue><PubDate><Year>2018</Year><Month>Nov</Month></PubDate></JournalIssue><Title>Journal of Simulated Medicine</Title><ISOAbbreviation>J Simul Med</ISOAbbreviation></Journal>
<ArticleTitle>Aspirin and bleeding: a review of the evidence.</ArticleTitle><Pagination><MedlinePgn>1-20</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="Y">10.5555/sim.2018.004</ELocationID><ELocationID EIdType="pii" ValidYN="Y">S90000004</ELocationID>
<Abstract><AbstractText>Aspirin raises the risk of bleeding, most of all in older people.</AbstractText></Abstract>
<AuthorList CompleteYN="Y"><Author ValidYN="Y"><LastName>Fixture</LastName><ForeName>Dana</ForeName><Initials>D</Initials></Author><Author ValidYN="Y"><LastName>Müller-Probe</LastName><ForeName>Jörg</ForeName><Initials>J</Initials></Author></AuthorList>
<Language>eng</Language><PublicationTypeList><PublicationType>Journal Article</PublicationType><PublicationType>Review</PublicationType></PublicationTypeList></Article>
<CommentsCorrectionsList><CommentsCorrections RefType="ErratumIn"><RefSource>J Simul Med. 2019;10(1):77</RefSource></CommentsCorrections></CommentsCorrectionsList><MeshHeadingList><MeshHeading><DescriptorName UI="D001241" MajorTopicYN="N">Aspirin</DescriptorName></MeshHeading></MeshHeadingList>
</MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>2018</Year><Month>1</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pubmed">90000004</ArticleId><ArticleId IdType="doi">10.5555/sim.2018.004</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>

<PubmedBookArticle><BookDocument><PMID Version="1">90000005</PMID><ArticleIdList><ArticleId IdType="bookaccession">NBK900005</ArticleId></ArticleIdList>
<Book><Publisher><PublisherName>Simulated Press</PublisherName></Publisher><BookTitle>Handbook of Examples</BookTitle><PubDate><Year>2019</Year></PubDate>
<AuthorList Type="editors"><Author ValidYN="Y"><LastName>Standin</LastName><ForeName>Fay</ForeName><Initials>F</Initials></Author></AuthorList><ELocationID EIdType="doi">10.5555/handbook</ELocationID></Book>
<ArticleTitle>Disorders of <i>APC</i></ArticleTitle><Language>eng</Language><AuthorList Type="authors"><Author ValidYN="Y"><LastName>Dummy</LastName><ForeName>Gil</ForeName><Initials>G</Initials></Author></AuthorList>
<PublicationType>Review</PublicationType><Abstract><AbstractText>Variants of <i>APC</i> cause polyposis.</AbstractText></Abstract>
</BookDocument><PubmedBookData><ArticleIdList><ArticleId IdType="pubmed">90000005</ArticleId></ArticleIdList></PubmedBookData></PubmedBookArticle>

<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">90000006</PMID><Article PubModel="Print">
<Journal><JournalIssue CitedMedium="Internet"><Volume>11</Volume><Issue>4</Issue><PubDate><Year>2020</Year><Month>Nov</Month></PubDate></JournalIssue><Title>Journal of Simulated Medicine</Title><ISOAbbreviation>J Simul Med</ISOAbbreviation></Journal>
<ArticleTitle>Growth of <i>Escherichia coli</i> in brine.</ArticleTitle><Pagination><MedlinePgn>e1234</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="Y">10.5555/sim.2020.006</ELocationID><ELocationID EIdType="pii" ValidYN="Y">S90000006</ELocationID>
<Abstract><AbstractText>We grew <i>Escherichia coli</i> in brine under CO<sub>2</sub> and counted the survivors.</AbstractText></Abstract>
<AuthorList CompleteYN="Y"><Author ValidYN="Y"><LastName>Sample</LastName><ForeName>Ann B</ForeName><Initials>AB</Initials></Author></AuthorList>
<Language>eng</Language><PublicationTypeList><PublicationType>Journal Article</PublicationType></PublicationTypeList></Article>
</MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>2020</Year><Month>1</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pubmed">90000006</ArticleId><ArticleId IdType="doi">10.5555/sim.2020.006</ArticleId><ArticleId IdType="pmc">PMC9000006</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>

<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">90000007</PMID><Article PubModel="Print">
<Journal><JournalIssue CitedMedium="Internet"><Volume>1</Volume><Issue>1</Issue><PubDate><Year>1899</Year><Month>Nov</Month></PubDate></JournalIssue><Title>Journal of Simulated Medicine</Title><ISOAbbreviation>J Simul Med</ISOAbbreviation></Journal>
<ArticleTitle>Notes on willow bark.</ArticleTitle><Pagination><MedlinePgn>5-7</MedlinePgn></Pagination>
<AuthorList CompleteYN="Y"><Author ValidYN="Y"><LastName>Specimen</LastName><ForeName>Hal</ForeName><Initials>H</Initials></Author></AuthorList>
<Language>eng</Language><PublicationTypeList><PublicationType>Journal Article</PublicationType></PublicationTypeList></Article>
</MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>1899</Year><Month>1</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pubmed">90000007</ArticleId><ArticleId IdType="pmc">PMC9000007</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>

<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">27633186</PMID><Article PubModel="Print">
<Journal><JournalIssue CitedMedium="Internet"><Volume>375</Volume><Issue>19</Issue><PubDate><Year>2016</Year><Month>Nov</Month></PubDate></JournalIssue><Title>The New England journal of medicine</Title><ISOAbbreviation>N Engl J Med</ISOAbbreviation></Journal>
<ArticleTitle>Semaglutide and Cardiovascular Outcomes in Patients with Type 2 Diabetes.</ArticleTitle><Pagination><MedlinePgn>1834-1844</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="Y">10.1056/NEJMoa1607141</ELocationID><ELocationID EIdType="pii" ValidYN="Y">S27633186</ELocationID>
<AuthorList CompleteYN="Y"><Author ValidYN="Y"><LastName>Marso</LastName><ForeName>Steven P</ForeName><Initials>SP</Initials></Author></AuthorList>
<Language>eng</Language><PublicationTypeList><PublicationType>Journal Article</PublicationType></PublicationTypeList></Article>
</MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>2016</Year><Month>1</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pubmed">27633186</ArticleId><ArticleId IdType="doi">10.1056/NEJMoa1607141</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>
