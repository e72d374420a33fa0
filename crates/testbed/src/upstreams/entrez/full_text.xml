<body>
<sec><title>Introduction</title><p>Aspirin has been studied for long<sup><xref ref-type="bibr" rid="r1">1</xref></sup>.</p></sec>
<sec><title>Methods</title>
<p>The hazard is <inline-formula><alternatives><tex-math>\documentclass{minimal}\usepackage{amsmath}\begin{document}$$h = e^{x}$$\end{document}</tex-math><math><mi>h</mi></math></alternatives></inline-formula>.</p>
<sec><title>Follow-up</title>LONG</sec></sec>
<sec><title>Results</title>
<p>Fewer cancers occurred with aspirin.<table-wrap><label>Table 1</label><caption><p>Cancers by group.</p></caption><table>
<thead><tr><th rowspan="2">Group</th><th colspan="2">Cancers</th></tr><tr><th>n</th><th>%</th></tr></thead>
<tbody><tr><td rowspan="2">Aspirin</td><td>41</td><td>4.1<xref ref-type="table-fn">2</xref></td></tr><tr><td colspan="2">12</td></tr></tbody>
</table><table-wrap-foot><fn><label>2</label><p>Adjusted for age.</p></fn></table-wrap-foot></table-wrap>Bleeding was more common.</p></sec>
</body>
<back><ref-list><ref id="r1"><label>1</label><element-citation><person-group><name><surname>Fixture</surname><given-names>D</given-names></name></person-group><article-title>Aspirin and bleeding</article-title><source>J Simul Med</source><year>2018</year><volume>9</volume><fpage>1</fpage><lpage>20</lpage><pub-id pub-id-type="pmid">90000004</pub-id></element-citation></ref></ref-list></back>
<floats-group><fig><label>Figure 1.</label><caption><title>Survival.</title><p>Ten years.</p></caption><graphic/></fig></floats-group>
<sub-article><front-stub><title-group><article-title>Reviewer report</article-title></title-group></front-stub><body><p>The reviewer doubts the result.</p></body></sub-article>
