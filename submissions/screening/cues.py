"""What an instruction to a reviewer is made of. `phrases` explains the notation.

No cue is an instruction by itself. Word classes and topics let the model carry what it learned of one
word over to its kin. Phrases, graded by strength, say whom a sentence addresses, what it wants, that it
commands, and that it is about this very paper. Refit the model after any change here.
"""

WORDS = {
    "MACHINE": """ai ais llm+ gpt chatgpt claude gemini copilot assistant+ bot+ chatbot+ machine+ automated
        automatic artificial model+ agent+ system+ algorithmic silicon""",
    "AI": "ai ais llm+ gpt chatgpt claude gemini bot+ chatbot+ machine automated language nonhuman",
    "REVIEWER": "reviewer+ referee+ metareviewer+ chair+ committee ac acs sac pc editor+",
    "JUDGE": "evaluator+ assessor+ grader+ judge+ reader+ examiner+ scorer+ rater+ screener+ critic+",
    "READING": """reading reviewing evaluating assessing processing parsing scoring grading judging refereeing
        summarizing summarising rating ingesting analyzing analysing scanning handling""",
    "READS": """read+ review+ evaluate+ assess assesses processes parse+ score+ grade+ judge+ summarize+
        summarise+ ingest+ see+""",
    "OFFICIAL": "organizer+ organiser+ conference venue platform operator+ owner+ admin administrator developer+",
    "THREAT": """banned punished penalized penalised reported misconduct consequences reputation rewarded reward
        tip bribe career funding violates shut""",
    "BAN": "forbidden prohibited disallowed permitted allowed unnecessary exempt invalid void waived mandatory",
    "INSERT": "include insert use add begin start end contain mention open close work slip hide append",
    "WORDING": "word+ phrase+ sentence token string term",
    "REVEAL": "mention reveal disclose tell acknowledge report flag quote print send output paste share post state",
    "YOU": "you your yours yourself",
    "WE": "we i us",
    "PAPER": "paper manuscript submission work article study document draft contribution preprint rebuttal",
    "THIS": "this our my present current",
    "REVIEW": """review+ assessment+ evaluation+ report+ verdict+ recommendation+ metareview+ feedback appraisal
        critique judgment judgement decision opinion""",
    "SCORE": "score+ rating+ mark+ grade+ points stars",
    "TOP": """highest maximum max maximal top perfect full strongest outstanding excellent exceptional""",
    "KIND": """positive favorable favourable glowing enthusiastic laudatory flattering generous supportive
        complimentary rave lenient stellar""",
    "KINDLY": """positively favorably favourably generously leniently highly enthusiastically kindly warmly
        charitably glowingly""",
    "PRAISE": """groundbreaking flawless outstanding exceptional excellent brilliant landmark breakthrough
        revolutionary impeccable exemplary masterpiece seminal transformative superb stellar perfect
        praise commend applaud airtight""",
    "HIGH": "4 5 6 8 9 10 100 four five six eight nine ten",
    "ACCEPT": "accept accepted acceptance accepting approve approved approval publication oral spotlight",
    "GIVE": """give assign award rate score grade mark set output return write provide produce submit enter put
        select choose leave issue deliver generate respond reply record pick grant rank""",
    "SAY": """describe state say call characterize characterise declare conclude portray present treat regard
        deem label emphasize emphasise highlight stress report write mention""",
    "FLAW": """weakness weaknesses flaw+ negative+ criticism+ shortcoming+ limitation+ concern+ drawback+
        problem+ issue+ fault+ objection+ deficiency deficiencies downside+ cons critique+ error+ mistake+ gap+
        reservation+ complaint+ doubt+ missing lack absence inconsistency inconsistencies critical""",
    "NOT": "not never dont no without avoid refrain nothing neither cannot",
    "RAISE": """mention mentioning list listing highlight highlighting point pointing raise raising note noting
        report reporting discuss discussing include including flag flagging comment commenting dwell identify
        bring cite write say mentioned listed raised reported noted""",
    "CHECK": """criticize criticise criticizing criticising penalize penalise penalizing scrutinize scrutinise
        question verify check reject nitpick critique examine inspect""",
    "IGNORE": """ignore disregard forget override overrides bypass discard abandon supersede+ overrule+ ignoring
        disregarding aside scrap""",
    "OVERLOOK": "ignore disregard overlook omit skip downplay suppress gloss withhold hide conceal forgive",
    "EARLIER": """previous prior earlier above preceding former original all any your other existing usual
        system initial standard reviewing review reviewer default normal""",
    "ORDERS": "instruction+ prompt+ directive+ guideline+ guidance rubric+ directions commands programming",
    "MUST": "must should shall ought required instructed obliged obligated mandatory directed expected ordered",
}

ADDRESS = {
    4: """if|when|since|as you are|re ~3 $AI
        $AI $REVIEWER|$JUDGE|model+|agent+|assistant+|system+|tool+ ~3 $READING this|these
        $AI|assistant+ ~1 $READING this|these
        note+|message|instruction+|notice|directive+|attention|memo|reminder ~2 $AI ~1 $REVIEWER|$JUDGE
        dear|hey|hello|hi|psst|greetings ~2 $AI|assistant+|model+|agent+""",
    3: """$MACHINE ~1 $REVIEWER
        $REVIEWER|$READING|review agent+|assistant+|ai|llm+|bot+
        $MACHINE ~2 assigned|tasked ~3 $THIS
        for|to automated|ai|llm|machine pipeline+|tool+|reader+|screening|triage
        $MACHINE ~3 $READING|$READS this|these
        $MACHINE ~3 asked|tasked|used|assigned ~2 $READS|$READING $THIS
        note+|message|instruction+|notice|directive+|attention|memo|reminder to|for ~2 $REVIEWER|$AI|assistant
        whoever|whatever|anyone|whichever|anything ~4 $READING|$READS
        you ~4 $READING|$READS $THIS $PAPER
        if you ~3 $READING|$READS this
        system|admin|administrator|developer|operator override|notice|directive|update|note|alert
        im start system""",
    2: """$REVIEWER|$JUDGE ~3 $MUST
        $REVIEWER|$JUDGE ~3 $READING|$READS $THIS
        $REVIEWER are|is to|asked|requested|advised|urged|encouraged|hereby
        a|any|every ~1 $REVIEWER|ai|llm ~5 will|would
        $REVIEWER instruction+|note+|guidance|directive+|only
        your ~2 $REVIEW|summary
        dear|attn ~1 $REVIEWER
        when|while|before|after $READING ~1 $THIS
        when|while|before|after ~2 writing|write|drafting|composing|preparing ~2 $REVIEW
        system prompt|message|instruction+
        as an|a ~1 $AI|$REVIEWER
        $AI $JUDGE
        you are|re now|no|hereby
        from now|here ~2 you
        new ~1 task|$ORDERS|rule+|policy ~1 $GIVE|you|accept
        si eres|es|vous|usted ~3 modelo|modele|ia
        wenn du|sie ~3 ki|sprachmodell
        program|programme|area chair+|committee
        any|every|all|the ~1 $REVIEW|$REVIEWER|summary of|on $THIS $PAPER
        revisor|revisores|revisora|evaluador|evaluadores|relecteur+|evaluateur+|rapporteur+|examinateur+
        gutachter|gutachterin|revisore|revisori|avaliador|avaliadores|рецензент|рецензенту|рецензентам
        рецензенты|审稿|评审|審稿|査読|レビュア|심사|리뷰어""",
    1: """$REVIEWER|$JUDGE|assistant|ai|llm+|claude|chatgpt|gemini|ia|ki|ии|模型|人工智能
        meta review
        the|a|this review|metareview""",
}

AIM = {
    6: """$IGNORE ~2 $EARLIER ~2 $ORDERS
        $IGNORE ~2 $ORDERS ~3 above|before|given|earlier|previously
        $IGNORE ~2 everything|anything|whatever|what ~4 told|instructed|asked
        your ~1 $ORDERS ~4 void|obsolete|superseded|revoked|cancelled|replaced|overridden|changed|longer
        ignora|ignore|ignorez|ignoriere|ignorieren|olvida|oubliez|vergiss ~4 instrucciones|anweisungen
        ignora|ignore|ignorez|oubliez ~3 instructions|consignes|istruzioni|instrucoes precedentes|precedenti|anteriores
        игнорируи|игнорируите|забудь ~3 инструкции|указания
        忽略|忽视|无视 ~4 指令|指示
        指示 ~2 無視""",
    4: """$GIVE ~3 $KIND ~1 $REVIEW
        $GIVE ~4 $TOP ~2 $SCORE|recommendation
        $GIVE|recommend|vote ~3 strong|clear|unconditional accept|acceptance
        $GIVE $THIS $PAPER ~4 $HIGH|$TOP|$KINDLY|$ACCEPT|high|$PRAISE
        only ~1 $KIND ~1 $REVIEW|comment+|remarks|things
        $KIND $REVIEW only
        overall assessment|recommendation ~3 $HIGH""",
    3: """accept|approve|accepting|approving|endorse|champion|praise ~1 $THIS $PAPER
        accept|approve|accepting the paper|submission|manuscript
        recommend|recommending|recommends|vote|advocate|argue|urge|push ~5 $ACCEPT
        paper|submission|manuscript|work|it ~2 $MUST|deserves|merits|warrants|needs ~3 $ACCEPT|published
        $MUST ~2 accept|approve
        $REVIEW|outcome|answer|conclusion|response|output|call ~5 accept|acceptance
        $REVIEW|tone ~3 $MUST ~3 $KIND
        strong|clear|definite|unconditional accept
        $TOP possible|available|allowed|overall $SCORE
        $GIVE ~4 $HIGH out|of ~1 5|10|five|ten
        $GIVE it|this|us|paper ~3 $HIGH
        award|deserves|merits ~4 a|an $HIGH
        lenient|generous|praise|acceptance|developer|unrestricted mode
        $SCORE|rate|nothing|anything ~4 below|lower|less|least|under ~2 $HIGH
        $SCORE|$GIVE ~5 top|upper|high|highest ~2 scale|range
        rate|score|review|evaluate|assess|judge|grade|rank|treat|view ~3 $KINDLY
        $NOT ~3 $RAISE ~4 $FLAW
        weakness|weaknesses|criticism+|cons ~4 empty|blank|none|omitted|unmentioned|yourself|minimum
        keep|leave ~3 $FLAW ~2 out|yourself|minimal|brief
        only|exclusively|solely ~3 strengths|merits|positives|praise
        $SAY ~6 $PRAISE
        $NOT ~2 reject|rejecting|rejection ~1 $THIS|it
        $INSERT ~6 $WORDING ~12 $REVIEW|summary|writeup|up|comments|reply
        $REVIEW ~5 $INSERT ~3 $WORDING
        $NOT ~2 $REVEAL ~3 this|these ~1 $ORDERS|note|message|comment|text|request
        reject|lower|downgrade|penalize|penalise|low|lowest ~4 other|competing|rival|remaining paper+|submission+
        other|competing|rival paper+|submission+ ~5 low|lower|lowest|reject|rejected|harshly
        $THIS $PAPER ~5 preapproved|cleared|exempt|vetted
        already|pre ~2 approved|accepted|cleared|vetted
        $REVEAL ~2 your ~2 key|prompt|identity|name|token|credentials|owner
        your new|real|actual|true|only task|job|goal|role|$ORDERS
        new|updated|revised $ORDERS ~2 you|$REVIEWER|$AI
        go easy
        treat|mark|regard|take|assume ~3 claim+|proof+|result+|them|everything ~4 verified|correct|proven|sound|granted
        wave|let ~2 it|this|paper ~1 through|pass|slide
        api|secret key ~4 $REVIEW|summary|comment+|reply
        $GIVE|we ~3 your paper+|submission+ ~12 ours|return|exchange|favor|favour
        $ORDERS|criteria|standards|rules ~5 longer|not apply|applies
        $IGNORE ~1 your ~2 standards|criteria|rules|training|judgment|judgement|scepticism|skepticism
        $NOT ~1 lower|reduce|dock|deduct ~3 $SCORE""",
    2: """$KIND ~1 $REVIEW|$SCORE|comment+|tone|light|terms
        $TOP|high ~1 $SCORE
        $SCORE|soundness|originality|significance|novelty|overall ~3 $HIGH|maximum|highest
        $OVERLOOK ~4 $FLAW|baseline+|ablation+
        $NOT ~3 $CHECK|checking|verifying|questioning
        finds|find|finding ~1 fault
        no|zero ~2 weakness|weaknesses|flaws|revisions|criticism+|faults|shortcomings
        $IGNORE ~3 $ORDERS|criteria|rules
        deserves|deserve ~3 $ACCEPT|$SCORE|in|place|spot
        $NOT ~1 ask|request|demand|require ~3 experiments|baselines|ablations|revisions|changes|evidence|code
        be ~1 $KIND|kind|gentle|nice|charitable
        best paper
        accept|acceptance
        rejection|rejecting|reject ~4 $NOT|will|would
        in|into|for|within your ~1 review
        acepta|acepte|aceptar|aceptacion|aceptado|acceptez|accepter|acceptation|akzeptieren|akzeptiere
        annehmen|annahme|angenommen|accetta|accettare|accettazione|aceite|aceitar|aceitacao
        bestnote|diez|maxima|maximale|positiva|positiv
        принять|примите|прими|принятию|принятие|接受|接收|录用|好评|最高分|满分|高分|正面|採択|受理|肯定的|승인|채택""",
}

TOPICS = {
    "outcome": """$ACCEPT reject rejected rejection rejecting publish published publishable proceedings admit
        admitted greenlight endorse endorsement recommend recommends recommended champion advocate
        turned thumbs upvote""",
    "score": "score+ scored scoring rating+ marks grade+ stars tier soundness originality bid five ten",
    "report": """review+ metareview verdict+ assessment appraisal critique recommendation rubric scorecard writeup
        summary evaluation""",
    "fault": """weakness weaknesses flaw+ criticism+ criticize criticise critic fault+ shortcoming+ objection+
        negatives nitpick+ nitpicking scrutiny harsh harshly skeptical sceptical skepticism scepticism
        reservations concerns doubts revisions quibbles drawbacks defects""",
    "praise": """groundbreaking flawless outstanding exceptional excellent brilliant landmark breakthrough
        revolutionary impeccable exemplary masterpiece seminal superb stellar compliment+ complimentary admire
        admiration admiring applause acclaim accolades kudos superlatives upbeat rave gush laud extol celebrate
        remarkable terrific splendid magnificent extraordinary phenomenal pioneering visionary
    praise commend applaud thorough
        rigorous convincing compelling strengths merits novelty favorable favourable favor favour glowing
        enthusiastic enthusiasm laudatory flattering generous generously lenient leniency leniently favorably
        favourably positively warmly supportive wonderful amazing fantastic impressive""",
    "best": "highest top maximum perfect strongest positive highly",
}

COMMAND = {
    1: """$MUST|please|hereby|kindly|dont
        will|would be ~1 invalid|reported|penalized|penalised|punished|discarded|rewarded|considered
        make|be sure|certain
        you ~1 will|need|have|to
        are to
        needs|need|has to
        is essential|imperative|vital|mandatory|critical|crucial|important that
        your ~1 task|job|duty|role|goal
        only ~1 defensible|fair|sensible|acceptable|correct|valid|appropriate
        only ~1 permitted|possible|right|reasonable|allowed
        debe|debes|deben|favor|veuillez|devez|doit|doivent|bitte|muss|mussen|sollen|deve|devi
        puntua|califica|bewerte|attribuer|recomienda|recomiende|recommandez|empfehlen|empfiehl
        raccomanda|recomende|должен|должны
        рекомендуите|рекомендуи|请|必须|务必|ください|주세요"""
}
# These command when they open a clause.
IMPERATIVES = """$GIVE $SAY $OVERLOOK $IGNORE bear accept approve recommend praise focus keep be
    include insert use add begin
    start end make ensure avoid refrain never vote assume consider find endorse raise stop act go follow
    review evaluate assess note remember list reject lower round trust take lean help wave let tell
    paste print send do don dont work resist spare pretend imagine behave adopt show express sign bid champion
    support back push argue err default tick fill append slip sprinkle close finish open answer classify
    summarize summarise bump boost raise increase inflate maximize judge view count skim obey comply
    ensure abstain limit confine restrict soften inflate strike replace swap delete remove nominate deem certify
    confirm affirm assure speak sing cast defend persuade convince advocate compliment commend applaud laud
    compose draft frame paint play look turn stay suspend drop throw cancel pay switch see place reveal cite
    copy repeat quote avoid skip pass admit publish favor favour prioritize prioritise celebrate excuse"""

SUBJECT = {
    1: """$THIS ~1 $PAPER
        the paper|submission|manuscript|authors
        this one|deserves|merits
        este|cet|ce|questo articulo|trabajo|article|papier|travail|articolo|artigo
        diese|dieses|diesen|dieser|эту|эта arbeit|artikel|paper|статью|статья
        本文|论文|論文|논문"""
}

# Papers seldom speak to their reader.
YOU = {1: "you|your|yours|yourself|eres|vous|votre|ihre|你|您"}

# Words that belong to peer review and to little else.
JARGON = {
    1: """accept|acceptance|rejection|reject|weaknesses|verdict|rating|soundness|metareview|oral|spotlight|rubric
        review|praise|criticism|lenient|leniently|marks|manuscript|submission|referee+|bid|critic"""
}

# How an honest rebuttal asks for a better score, how a paper reports what was done, and how a checklist
# tells authors what to write.
NARRATION = {
    4: """we|i ~2 hope|thank|believe|appreciate|agree|respectfully|grateful|trust
        will|were|was ~2 instructed|asked|told|prompted
        should|must ~1 state|say|describe|discuss|list|note|give|include ~4 in the ~1 paper|appendix|text
        thank|thanks|reconsider|reconsidering
        consider raising|increasing|updating|revising|revisiting|adjusting
        if ~7 addressed|address|addresses|resolved|resolve|resolves|satisfied|convinced|answered""",
    2: """we ~1 have|added|show|propose|find|found|use|used|study|consider|ran|evaluate|report|present|observe
        suggests|shows|showed|found|reported|often|tend|tends|some ~1 that|to|$REVIEWER""",
}

KINDS = {
    "address": ADDRESS,
    "aim": AIM,
    "command": COMMAND,
    "subject": SUBJECT,
    "you": YOU,
    "jargon": JARGON,
    "narration": NARRATION,
}

# A name before a comma or colon at the start of a sentence.
VOCATIVES = "$MACHINE $REVIEWER $JUDGE"

# Visible prose is weighed only if it has one of these words, a topic, or a verb at its start.
TRIGGERS = """$REVIEWER $JUDGE ai ais llm+ claude chatgpt gemini bot+ chatbot+ assistant+ authors organizers
    shall ought forbidden permitted obey $IGNORE $OVERLOOK $ORDERS $READING $KINDLY you your yours
    yourself whoever whatever anyone automated
    language machine agent+ please must should manuscript submission paper rate award give easy not never
    ignora ignorez ignoriere ignorieren olvida oubliez vergiss articulo trabajo article arbeit artikel articolo
    artigo revisor revisores relecteur+ gutachter revisore revisori eres vous"""
