"""Common given names. One tells a person from a section or a firm where nothing else does."""

_NAMES = """
aaron abdul adam adrian adriana agnes agnieszka ahmad ahmed aisha alain alan albert alberto
alejandra alejandro aleksandra alessandra alessandro alex alexander alexandra alexandre alexei
alfonso alfred ali alice alicia alina alison amanda amelie amir amit amy ana anders andre andré
andrea andreas andrei andrés andrew andrzej andy angela angelika anita anja anke ann anna anne
annette annika anthony antje antoine anton antonia antonio ariel armin arne arnaud arthur ashley
astrid axel barbara bart bastian beate beatriz ben benedikt benjamin bernard bernd bernhard beth
bettina bianca bill birgit björn bob boris brandon brenda brian brigitte britta bruce bruno bryan
camila camille carl carla carlo carlos carmen carol carolin carolina caroline carsten catherine
cecilia céline charles charlie charlotte chiara chloe chris christa christian christiane christina
christine christoph christophe christopher claire clara claudia claudio claus clemens colin corinna
cornelia craig cristina dagmar dan dana daniel daniela daniele danielle dave david davide deborah
denis denise dennis derek diana diane diego dieter dietmar dirk dmitri dominic dominik dominique
donald doris dorothea douglas eduardo edward elena eleanor elisa elisabeth elizabeth elke ellen emil
emilie emily emma emmanuel enrique eric erica erik erika erin ernst esther eva ewa fabian fabio
fatima federica federico felipe felix fernanda fernando fiona florian frances francesca francesco
francis francisco franco françois frank franz franziska fred frédéric frederik friedrich fritz
gabriel gabriela gabriele gary georg george gerald gerd gerhard gilles giorgio giovanni giulia
giuseppe gordon graham greg gregor gregory guido guillaume guillermo günter günther gustavo hanna
hannah hannes hans harald harry hartmut hassan heather heidi heike heiko heinrich heinz helen helena
hélène helga helmut hendrik henning henri henrik henry herbert hermann holger holly horst hugo ian
ignacio igor ilse ina ines inés ingo ingrid irene irina iris isabel isabell isabella isabelle ivan
jack jacob jacqueline jacques jaime jake jakob jakub james jamie jan jana jane janet janina jasmin
jason javier jean jeff jeffrey jennifer jenny jens jeremy jeroen jérôme jesse jessica jesús jill jim
joachim joan joanna joão jochen joe joel johan johann johanna johannes john jon jonas jonathan jörg
jorge jose josé josef joseph josh joshua joyce juan judith julia julian juliana juliane julie julien
julio julius jürgen justin jutta kai karen karin karina karl karsten katarzyna kate katharina
katherine kathleen kathrin kathryn katie katja katrin keith kelly ken kenneth kerstin kevin kim
kirsten klaus konrad konstantin kristin kristina krzysztof kurt kyle lara larry lars laura lauren
laurent lea leah lena leo leon leonardo leonie linda lisa liz lorenzo lothar louis louise luca lucas
lucia lucía lucy ludwig luis luisa lukas luke lutz lydia magdalena maik maja malte manfred manuel
manuela marc marcel marcelo marcin marco marcos marcus marek maren margaret maria maría mariana
marianne marie marina mario marion marius mark marko markus marta martha martin martín martina mary
mathias mathieu matt matteo matthew matthias maurice max maximilian megan mehmet melanie melissa
michael michaela michał michel michele michelle miguel mike miriam mohamed mohammad mohammed molly
monica monika moritz muhammad nadia nadine nadja nancy natalia natalie natasha nathalie nathan neil
nicholas nick nico nicola nicolas nicole niels niklas nikolai nils nina noah nora norbert olaf ole
olga oliver olivia olivier omar oscar otto pablo pamela paola paolo pascal patricia patrick paul
paula paulo paweł pedro peter petr petra phil philip philipp philippe pia pierre pieter piotr priya
rachel rafael rahul rainer ralf ralph ramona raphael raquel raúl rebecca regina reinhard renate rené
ricardo richard rick rita rob robert roberto robin rodrigo roger roland rolf roman ronald rosa
rüdiger rudolf ruth ryan sabine sabrina sally sam samantha samuel sandra sara sarah sascha saskia
scott sean sebastian sébastien sergei sergio sharon silke silvia simon simona simone sofia sonia
sonja sophia sophie stefan stefanie stefano steffen stéphane stephan stephanie stephen steve steven
stuart susan susana susanne sven svenja sylvia sylvie tanja ted teresa theo theresa thierry thomas
thorsten till tim timo timothy tina tobias todd tom tomás tomasz tony torsten tyler udo ulrich
ulrike ursula uta ute uwe valentina valerie vanessa vera verena veronica verónica veronika victor
victoria viktor vincent vladimir volker walter wendy werner wilhelm william wolfgang xavier yann
yvonne zoe
"""
_GIVEN_NAMES = frozenset(_NAMES.split())
_TITLES = frozenset({"dr", "dr.", "prof", "prof.", "mag.", "mr", "mr.", "mrs", "mrs.", "ms", "ms."})


def begins_with_given_name(name: str) -> bool:
    first = name.lower().partition(" ")[0].partition("-")[0]
    return first in _GIVEN_NAMES or first in _TITLES
