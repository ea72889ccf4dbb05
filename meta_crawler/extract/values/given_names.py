"""Common given names. One tells a person from a section or a firm where nothing else does."""

_NAMES = """
aaron abby abdul abdullah abhishek abigail achim adam aditya adriana adrian adriano agnes agnieszka
ahmad ahmed aisha ajay alain alan alba albert alberto albrecht alejandra alejandro aleksandra
alessandra alessandro alex alexander alexandra alexandre alexei alfonso alfred ali alice alicia
alina aline alison allison almut álvaro alyssa amanda amelie amina amir amit amy ana anders andi
andrea andre andré andreas andrei andrés andrew andrzej andy angela angelika anil anita anja anjali
anke anna annalena ann anne annemarie annette annie annika ansgar anthony antje antoine anton
antonella antonia antonio ariel arjun armin arnaud arnd arne arno arthur arturo ashley astrid
aurélie axel ayşe barbara bart bastian beate beatriz becky ben benedikt benjamin benoît berit
bernadette bernard bernd bernhard bertrand beth bettina bianca bill birgit björn bob bodo boris brad
brandon brenda brett brian brigitte britta brittany bruce bruno bryan burkhard caitlin cameron
camila camille carina carla carl carlo carlos carmen carola carol carolina carolin caroline carrie
carsten catherine cathy cecilia cédric céline césar chad charles charlie charlotte cheryl chiara
chloe chris christa christel christian christiane christina christin christine christoph christophe
christopher cindy claire clara claude claudia claudio claus clemens colin constanze cordula corinna
cornelia courtney craig cristina cynthia dagmar damien dana dan daniela daniel daniele danielle
danny daria darren dave david davide debbie deborah deepak denis denise deniz dennis derek detlef
diana diane didier diego dieter dietmar dirk dmitri dominic dominik dominique donald doris dorothea
dorothee doug douglas dylan eckhard edgar edith eduardo edward eileen elaine eleanor elena eleonora
elias elif elisabeth elisa elizabeth elke ellen ellie eloise emanuel emil emilia emilie emilio emily
emma emmanuel emre enrico enrique erica eric erich erika erik erin ernst erwin esteban esther ethan
étienne eva evan evelyn ewa fabian fabien fabienne fabio fabrice falk fanny fatima federica federico
felicitas felipe felix ferdinand fernanda fernando filip filippo finn fiona florent florian
francesca francesco frances francisco francis franck franco françois frank franz franziska frauke
frédéric frederick frederik fred friederike friedrich fritz gabi gabriela gabriele gabriel gabriella
gareth gary gavin gemma geoff geoffrey george georg gerald gérard gerd gerhard gerrit gesa gianluca
gilles gina giorgio giovanni gisela giulia giuseppe glenn gloria gonzalo gordon graham greg gregor
gregory greta grzegorz gudrun guido guillaume guillermo gunnar günter gunther günther gustavo hailey
hamza hanna hannah hanne hannes hans harald harriet harry hartmut hassan hauke heather héctor heidi
heike heiko heinrich heinz helena hélène helen helga helmut hendrik henning henri henrike henrik
henry herbert hermann hervé hilary hiroshi holger holly horst howard hubert hugo hussein ian ibrahim
ignacio igor ilaria ilona ilse imke ina ines inés inga inge ingo ingrid insa irena irene irina iris
isaac isabel isabella isabelle isabell ivan jacek jackie jack jacob jacqueline jacques jaime jake
jakob jakub james jamie jana jane janet janina janine jan janna jannik jannis jared jasmin jason
javier jay jeanette jean jeff jeffrey jenna jennifer jenny jens jeremy jeroen jérôme jerry jesper
jesse jessica jesús jill jim joachim joana joan joanna joão joaquín jochen jody joe joel joey johan
johanna johannes johann john johnny jonas jonathan jon jordi jorge jörg jörn josefine josef jose
josé josephine joseph josh joshua joyce juan judith judy jule jules julia juliana juliane julian
julián julie julien juliette julio julius jürgen justin justyna jutta kai kaitlyn kamil karen karim
karina karin karla karl karoline karsten katarina katarzyna kate katharina katherine kathleen
kathrin kathryn kathy katie katja katrin katy keith kelly kenji ken kenneth kerstin kevin kieran
kilian kim kira kirsten kirsty klara klaus knut konrad konstantin kristen kristian kristina kristin
krzysztof kurt kyle lara larissa larry lars lasse laura laure laurence lauren laurent laurie leah
lea léa leila lena lennart leo leonardo leonie leon leslie liam linda lindsay lindsey linus lisa liz
loïc lorena lorenzo lothar lotte louise louis luca lucas lucia lucía luciana luciano luc lucy ludwig
luigi luisa luise luis luiz lukas luke lutz lydia lynn maciej madeleine magdalena maggie małgorzata
maike maik maja malte mandy manfred manon manuela manuel mara marcela marcel marcelo marcin marc
marco marcos marcus mareike marek maren margaret margit margot maria maría mariam mariana marian
marianne marie marina mario marion marisa marius mark marko markus marlene marlon marta martha
martina martin martín marvin mary massimo mateusz mathias mathieu mathilde mats matteo matthew
matthias mattia matt maurice mauricio mauro maxime maximilian max maya megan meghan meg mehmet meike
melanie melina melissa meredith merle mia michaela michael michał michele michelle michel miguel
mikael mike mikhail milena mira miranda miriam mirjam mirko mohamed mohammad mohammed molly mona
monica monika moritz muhammad murat mustafa nadia nadine nadja nancy naomi natalia natalie natalya
natasha nathalie nathan neha neil nele nicholas nick nicola nicolas nicolás nicole nico niels nigel
nikita niklas nikolai nikolaus niko nils nina noah noemi nora norbert norman nuria olaf oleg ole
olga oliver olivia olivier omar oscar oskar otto owen pablo paige pamela paola paolo pascal patrice
patricia patrick patrik patrizia paula pauline paulo paul pavel paweł pedro peggy peter petra petr
philippe philip philipp phillip phil pia pierre pieter pietro pilar piotr pooja priya rachel rafael
rahul rainer rajesh ralf ralph ramona ramón randy raphael raquel raúl ravi raymond rebecca rebekka
regina reiner reinhard rémi renata renate renato rené reto ricardo riccardo richard rick rita
roberto robert robin rob rocío rodrigo roger roland rolf romain roman ronald ronja ronny ron rory
rosa rosie ross roy rubén rüdiger rudolf russell ruth ryan sabina sabine sabrina sally salvatore
samantha sam samuel sandra sandro sanjay sarah sara sascha saskia scott sean sebastian sébastien
sergei sergey sergio seth shane shannon sharon shawn sheila siegfried sigrid silke silvia silvio
simona simone simon sofia solveig sonia sonja sönke sophia sophie sören stacy stefania stefanie
stefano stefan steffen stella stéphane stephanie stephan stephen steven steve stuart sunil susana
susanne susan suzanne svenja sven swantje sylvia sylvie tamara tanja tara tatiana tatjana ted teresa
terry tessa theo theresa thiago thibault thierry thilo thomas thorsten tiago tiffany till tilman
tilo timothy timo tim tina tobias toby todd tomás tomasz tommaso tom toni tony torben torsten tracy
travis trevor tristan tyler udo łukasz ulf ulla ulrich ulrike ursula urs uta ute uwe valentina
valentin valeria valerie valérie vanessa vera verena veronica verónica veronika vicky victoria
victor vikram viktor vincent vincenzo viola virginie vivian vivien vladimir volker walter wayne
wendy werner wiebke wilfried wilhelm william willi wojciech wolfgang wolfram xavier yannick yann
yasmin youssef yuki yusuf yves yvonne zachary zach zoe
"""
_GIVEN_NAMES = frozenset(_NAMES.split())
_TITLES = frozenset({"dr", "dr.", "prof", "prof.", "mag.", "mr", "mr.", "mrs", "mrs.", "ms", "ms."})


def begins_with_given_name(name: str) -> bool:
    first = name.lower().partition(" ")[0].partition("-")[0]
    return first in _GIVEN_NAMES or first in _TITLES
