import { defineStage } from 'sitegraph';

export default defineStage({
  title: 'Dispute an invoice',
  for: 'dispute',
  match: { visible: [{ role: 'button', name: 'Dispute this invoice' }] },
  steps: [
    { do: 'fill', target: { label: 'What is wrong?' }, value: '{{input.reason}}' },
    { do: 'click', target: { role: 'button', name: 'Dispute this invoice' }, effect: true },
  ],
  success: { visible: [{ text: 'We have your dispute', partial: true }] },
});
