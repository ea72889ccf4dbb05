"""The names of the months, in the forms that dates use."""

_NAMES = (
    """january januar jänner jän janvier janv enero ene gennaio gen janeiro januari stycznia
    styczeń ledna januára január ianuarie ocak tammikuuta gener siječnja января январь січня
    януари ιανουαρίου يناير जनवरी ינואר jan""",
    """february februar feber février fevrier févr fév febrero febbraio fevereiro fev februari
    lutego luty února februára február februarie şubat helmikuuta febrer veljače февраля февраль
    лютого февруари φεβρουαρίου فبراير फरवरी פברואר feb febr""",
    """march märz maerz mär mrz mars marzo março maart mrt marca marzec března március martie mart
    marts maret maaliskuuta març ožujka марта март березня μαρτίου مارس मार्च מרץ mar""",
    """april avril avr abril abr aprile kwietnia kwiecień dubna apríla április aprilie nisan
    huhtikuuta travnja апреля апрель квітня април απριλίου أبريل ابريل अप्रैल אפריל apr""",
    """may mai mayo maggio mag maio mei maja maj května mája május mayıs toukokuuta maig svibnja
    мая май травня μαΐου مايو मई מאי""",
    """june juni juin junio giugno giu junho czerwca czerwiec června júna június iunie haziran
    kesäkuuta juny lipnja июня июнь червня юни ιουνίου يونيو जून יוני jun""",
    """july juli juillet juil julio luglio lug julho lipca lipiec července júla július iulie
    temmuz heinäkuuta juliol srpnja июля июль липня юли ιουλίου يوليو जुलाई יולי jul""",
    """august août aout agosto ago augustus augusti agustus sierpnia sierpień srpna augusta
    augusztus ağustos elokuuta agost kolovoza августа август серпня αυγούστου أغسطس अगस्त אוגוסט
    aug""",
    """september septembre septiembre settembre set setembro września wrzesień září septembra
    szeptember septembrie eylül syyskuuta setembre rujna сентября сентябрь вересня септември
    σεπτεμβρίου سبتمبر सितंबर ספטמבר sep sept""",
    """october oktober okt octobre octubre ottobre ott outubro out października październik října
    októbra október octombrie ekim lokakuuta октября октябрь жовтня октомври οκτωβρίου أكتوبر
    अक्टूबर אוקטובר oct""",
    """november novembre noviembre novembro listopada listopad listopadu novembra noiembrie kasım
    marraskuuta studenoga ноября ноябрь листопада ноември νοεμβρίου نوفمبر नवंबर נובמבר nov""",
    """december dezember dez décembre decembre déc diciembre dic dicembre dezembro desember des
    grudnia grudzień prosince decembra decembrie aralık joulukuuta desembre prosinca декабря
    декабрь грудня декември δεκεμβρίου ديسمبر दिसंबर דצמבר dec""",
)

MONTHS = {name: number for number, names in enumerate(_NAMES, 1) for name in names.split()}
