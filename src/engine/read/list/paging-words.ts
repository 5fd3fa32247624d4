const whole = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})$`, 'iu');

/** What a control that turns the page says, once arrows and digits are taken off. */
export const NEXT = whole(
  '((go|skip) to (the )?)?next( \\p{L}+){0,2}|older( \\p{L}+)?|forward',
  'weiter|vor|vorwärts|(zur )?nächste[nr]?( \\p{L}+)?|ältere( \\p{L}+)?',
  '(\\p{L}+ )?(suivante?s?|siguientes?|seguinte|successiv[aoi]|următoarea?|berikutnya|selanjutnya)( página)?',
  'próxim[ao]s?( página)?|avanti|prossima( pagina)?|següent|înainte',
  '(volgende|nästa|næste|neste|seuraava|järgmine|następn[ayе]|dalej|další|ďalšia|következő|sljedeća|naslednja|sonraki|ileri)( \\p{L}+)?',
  '(далее|дальше|впер[её]д|след|следующ\\p{L}+|далі|наступн\\p{L}+|следваща|επόμεν\\p{L}+)( \\p{L}+)?',
  '(الصفحة )?التالي[ة]?|(לעמוד )?הבא|(صفحه )?بعدی?|अगला( पृष्ठ)?|(หน้า)?ถัดไป|(trang )?(sau|tiếp( theo)?)',
  '次(へ|ページへ?|のページへ?|の ?件)?|下一?[页頁]|后页|다음( ?페이지)?',
);
export const MORE = whole(
  '((load|show|view|see|fetch|get) )?more( \\p{L}+){0,2}|(load|show) (next|older)( \\p{L}+)?',
  '(mehr|weitere)( \\p{L}+){0,2}|((voir|afficher|charger) )?plus( de \\p{L}+| d.\\p{L}+)?',
  '((ver|cargar|mostrar|carregar) )?(más|mais)( \\p{L}+)?|(mostra|carica|vedi) altr[oi]( \\p{L}+)?',
  '((toon|laad) )?meer( \\p{L}+){0,2}|(visa|ladda|vis|last) (fler|mer|flere)|näytä lisää|(pokaż|załaduj|wczytaj) więcej',
  '(načíst|zobrazit) (další|více)|daha fazla( \\p{L}+)?|(показать|загрузить) (ещ[её]|больше)|показати ще',
  'もっと(見る|みる|読み込む)|さらに(表示|読み込む)|(加载|查看|显示|載入)更多|더 ?보기|(عرض|تحميل) المزيد|xem thêm',
);
export const BACK = whole(
  '(go to )?(prev|previous|newer|back|first|last)( \\p{L}+){0,2}|zurück|(vorherige|erste|letzte)( seite)?',
  '(page )?(précédente?|derni[eè]re?|premi[eè]re?)( page)?|(página )?anterior|últim[ao]|precedente|vorige|назад|前へ|上一?[页頁]|이전',
);
export const FORWARD_ARROW = /^[>›»→⟩❯▶►▸⇒➔➜⟶〉＞]{1,2}$/u;
export const NEXT_NAME = /(^|[^a-z])(next|forward)([^a-z]|$)|(chevron|arrow|angle|caret)[-_ ]?(circle[-_])?right/;
export const MORE_NAME = /(load|show|view)[-_]?more|(^|\s)more([-_](button|btn|link))?(\s|$)/;
export const BACK_NAME =
  /(^|[^a-z])(prev|previous|first|last)([^a-z]|$)|double[-_]?(chevron|right|arrow)|(chevrons|angles)-right/;
export const PAGER_NAME = /pagina|pager|paging|page-?(nav|numbers|links|list)|pages\b|nav-links/;
/** Things with a "next" of their own. */
export const NOT_A_PAGER =
  /carousel|slider|slick|swiper|gallery|calendar|datepicker|lightbox|owl-|splide|glide|facet|filter/;

/** A control's words without the arrows, counts and punctuation around them. */
export function lettersAndSpaces(text: string): string {
  return text.replace(/[^\p{L}\p{M}'’]+/gu, ' ').trim();
}
