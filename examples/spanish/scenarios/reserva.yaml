# yaml-language-server: $schema=../../../schemas/scenario.schema.json
id: reserva
caller:
  language: es
  script:
    - Hola, quisiera confirmar mi reserva.
    - { wait_for: nombre, say: A nombre de Carmen Ruiz. }
    - No, gracias. Adiós.
expect:
  profile: typical
  entities_spoken:
    - code: "5829"
    - { count: 4, of: personas }
    - date: viernes
  must_say: [mucho gusto]
