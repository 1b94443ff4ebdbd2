"""Invented reviews, and pages in the shapes of Amazon's markup to hold them."""

import json
import random
from dataclasses import dataclass
from datetime import date, timedelta
from html import escape

ASIN = "B0INVENTED"
HISTOGRAM = {5: 60, 4: 20, 3: 8, 2: 4, 1: 8}
REVIEWER, CUSTOMER_ID, CSRF_TOKEN = "Reviewer Nobody", "ACUSTOMERID123", "reviews+csrf/token=="

CAPTCHA = '<html><form action="/errors/validateCaptcha"><button>Continue shopping</button></form>'
CHALLENGE = '<html><title></title><div id="challenge-container"></div></html>'
SIGN_IN = '<html><form name="signIn" action="/ax/claim"><input id="ap_email_login"></form></html>'
NOT_FOUND = '<html><title> Page Not Found </title><a href="/dogsofamazon">Dogs</a></html>'
SORRY = '<html><title>Sorry! Something went wrong!</title><a href="/ref=cs_503_logo">.</a></html>'


@dataclass(frozen=True)
class Review:
    id: str
    stars: int = 5
    day: date = date(2026, 3, 1)
    votes: int = 0
    text: str = "The lid fits."
    title: str = "A kettle"


def reviews_at(stars, count, tag="R"):
    """Reviews whose order by votes has nothing to do with their order by date."""
    days = random.Random(stars).sample(range(900), count)
    return [
        Review(
            f"{tag}{stars}X{n:04}",
            stars,
            date(2024, 1, 1) + timedelta(days[n]),
            count - n - 1,
            f"Kettle {tag}{stars}-{n} boils fast. The lid rattles.",
        )
        for n in range(count)
    ]


def _star(stars, hook="review-star-rating"):
    return (
        f'<i data-hook="{hook}" class="a-icon a-icon-star a-star-{stars}">'
        f'<span class="a-icon-alt">{stars}.0 out of 5 stars</span></i>'
    )


def _shared(review, date_line, votes):
    day = review.day
    date_line = date_line or f"Reviewed in the United States on {day:%B} {day.day}, {day.year}"
    votes = votes or (review.votes and f"{review.votes:,} people found this helpful")
    return (
        f'<span class="a-profile-name">{REVIEWER}</span>'
        f'<span data-hook="review-date">{date_line}</span>'
        '<a data-hook="format-strip">Size: 1 l<i class="a-icon a-icon-text-separator"></i>'
        'Colour: Red</a><span data-hook="avp-badge">Verified Purchase</span>'
        + (f'<span data-hook="helpful-vote-statement">{votes}</span>' if votes else "")
    )


def classic(review, date_line=None, votes=None, body=None):
    body = f"<span>{escape(review.text)}</span>" if body is None else body
    return (
        f'<li id="{review.id}" data-hook="review"><a data-hook="review-title">'
        f"{_star(review.stars)}<span>{escape(review.title)}</span></a>"
        f'{_shared(review, date_line, votes)}<span data-hook="review-body">{body}</span></li>'
    )


def card(review):
    """It has an image popover, which comes first here and says other things than the review."""
    return (
        f'<div id="{review.id}" data-hook="review"><div class="a-popover-preload">{_star(2)}'
        '<h5 data-hook="reviewTitle">Popover</h5></div>'
        f'{_star(review.stars)}<h5 data-hook="reviewTitle">{escape(review.title)}</h5>'
        f'{_shared(review, None, None)}<div data-hook="reviewText">'
        '<div class="a-teaser-describedby-collapsed a-hidden">Brief content visible</div>'
        f'<div data-hook="reviewRichContentContainer"><p>{escape(review.text)}</p></div>'
        "</div></div>"
    )


def bars(histogram):
    rows = "".join(
        f'<tr><td><div class="a-meter-bar" style="width: {share}%"></div></td></tr>'
        for share in histogram.values()
    )
    return f'<table id="histogramTable"></table><table id="histogramTable">{rows}</table>'


def histogram_links(histogram, label="{stars} stars represent {share}% of ratings"):
    return "<span>1,234 global ratings</span>" + "".join(
        f'<a href="/x/ref=acr_dp_hist_{stars}" '
        f'aria-label="{label.format(stars=stars, share=share)}"></a>'
        for stars, share in histogram.items()
    )


def next_link(href):
    last = f'<li class="a-last"><a href="{escape(href)}">Next</a></li>'
    return f'<div id="cm_cr-pagination_bar"><ul>{last}</ul></div>'


def more_button(number, token):
    fields = {"shouldAppend": "true", "deviceType": "desktop", "canShowIntHeader": "true"}
    fields |= {"nextPageToken": token, "pageNumber": str(number)}
    return (
        f'<a data-hook="show-more-button" href="/portal/customer-reviews/{ASIN}" '
        f'data-reftag="paging_{number}" data-reviews-state-param="{escape(json.dumps(fields))}">'
        "Show 10 more reviews</a>"
    )


def page(items, *, top=None, count=None, below="", is_list=True, **state):
    """A page around the markup of some reviews, with a top review that is not among them."""
    state = {"asin": ASIN, "customerId": CUSTOMER_ID, "reviewsCsrfToken": CSRF_TOKEN} | state
    counted = f'<div data-hook="cr-filter-info-review-rating-count">{count}</div>' if count else ""
    top_box = classic(Review("RTOPBOX", 4, date(2001, 1, 1), 999, "From the top box."))
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8">'
        '<meta name="anti-csrftoken-a2z" content="another-token"></head><body>'
        f'<span id="cr-state-object" data-state="{escape(json.dumps(state))}"></span>'
        f"{bars(HISTOGRAM) if top is None else top}"
        f'<div class="a-column view-point-review">{top_box}</div>{counted}'
        f'<div id="{"cm_cr-review_list" if is_list else "localTopReviewsList"}">'
        f"<ul>{''.join(items)}</ul></div>{below}</body></html>"
    )
