"""The names of the months, in the forms that dates use."""

_NAMES = (
    """january januar jänner jän janvier janv enero ene gennaio gen janeiro januari stycznia
    styczeń ledna januára január ianuarie ocak tammikuuta gener siječnja января январь січня
    януари ιανουαρίου يناير जनवरी ינואר jan янв sty""",
    """february februar feber février fevrier févr fév febrero febbraio fevereiro fev februari
    lutego luty února februára február februarie şubat helmikuuta febrer veljače февраля февраль
    лютого февруари φεβρουαρίου فبراير फरवरी פברואר feb febr фев lut""",
    """march märz maerz mär mrz mars marzo março maart mrt marca marzec března március martie mart
    marts maret maaliskuuta març ožujka марта март березня μαρτίου مارس मार्च מרץ mar мар""",
    """april avril avr abril abr aprile kwietnia kwiecień dubna apríla április aprilie nisan
    huhtikuuta travnja апреля апрель квітня април απριλίου أبريل ابريل अप्रैल אפריל apr апр kwi""",
    """may mai mayo maggio mag maio mei maja maj května mája május mayıs toukokuuta maig svibnja
    мая май травня μαΐου مايو मई מאי""",
    """june juni juin junio giugno giu junho czerwca czerwiec června júna június iunie haziran
    kesäkuuta juny lipnja июня июнь червня юни ιουνίου يونيو जून יוני jun июн cze""",
    """july juli juillet juil julio luglio lug julho lipca lipiec července júla július iulie
    temmuz heinäkuuta juliol srpnja июля июль липня юли ιουλίου يوليو जुलाई יולי jul июл lip""",
    """august août aout agosto ago augustus augusti agustus sierpnia sierpień srpna augusta
    augusztus ağustos elokuuta agost kolovoza августа август серпня αυγούστου أغسطس अगस्त אוגוסט
    aug авг sie""",
    """september septembre septiembre settembre set setembro września wrzesień září septembra
    szeptember septembrie eylül syyskuuta setembre rujna сентября сентябрь вересня септември
    σεπτεμβρίου سبتمبر सितंबर ספטמבר sep sept сен сент wrz""",
    """october oktober okt octobre octubre ottobre ott outubro out października październik října
    októbra október octombrie ekim lokakuuta октября октябрь жовтня октомври οκτωβρίου أكتوبر
    अक्टूबर אוקטובר oct окт paź""",
    """november novembre noviembre novembro listopada listopad listopadu novembra noiembrie kasım
    marraskuuta studenoga ноября ноябрь листопада ноември νοεμβρίου نوفمبر नवंबर נובמבר nov
    ноя нояб lis""",
    """december dezember dez décembre decembre déc diciembre dic dicembre dezembro desember des
    grudnia grudzień prosince decembra decembrie aralık joulukuuta desembre prosinca декабря
    декабрь грудня декември δεκεμβρίου ديسمبر दिसंबर דצמבר dec дек gru""",
)

MONTHS = {name: number for number, names in enumerate(_NAMES, 1) for name in names.split()}
